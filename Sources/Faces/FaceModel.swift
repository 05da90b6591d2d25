import Photos

/// The files that the networks come from. No other version of them is read.
package enum FaceModel: String, CaseIterable, Sendable {
  case detector = "face_detection_full_range_sparse.tflite"
  case mesh = "face_landmark.tflite"
  case iris = "iris_landmark.tflite"
  case person = "dlib_face_recognition_resnet_model_v1.dat"

  package static func needed(for content: Content) -> [FaceModel] {
    content == .people ? allCases : [.detector, .mesh, .iris]
  }

  /// The file's SHA-256.
  package var sum: String {
    switch self {
    case .detector: "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1"
    case .mesh: "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814"
    case .iris: "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f"
    case .person: "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30"
    }
  }

  /// How to get it from its makers.
  package var origin: String {
    self == .person
      ? "unpack \(rawValue).bz2 from github.com/davisking/dlib-models"
      : "unzip the .tflite files from Google's wheel of mediapipe==0.10.21, as contents.md in the manual shows,"
  }

  package func path(in folder: Bytes) -> Bytes { folder.joined(with: Bytes(rawValue)) }
}
