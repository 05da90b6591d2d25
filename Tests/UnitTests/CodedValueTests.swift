import Photos
import Testing
import Wire

@Suite struct CodedValueTests {
  enum Sample: Codable, Equatable {
    case plain
    case full(path: Bytes, gaps: [Int?], named: [Bytes: String], nested: [[Sample?]], missing: Double?)
  }

  let sample = Sample.full(
    path: [0xFF, 0, 0x2F], gaps: [nil, .min, 0], named: [[0xE9]: "é\u{0}"], nested: [[], [nil, .plain]], missing: nil)

  @Test func aValueComesOutOfAStreamAsItWentIn() throws {
    var bytes: Bytes = []
    MessageStream.frame(try CodedValue(encoding: sample), onto: &bytes)
    var stream = MessageStream()
    var decoded: [Sample] = []
    for byte in bytes {
      [byte].withUnsafeBytes { stream.append($0) }
      if let coded: CodedValue = try stream.next() { decoded.append(try coded.decode(Sample.self)) }
    }
    #expect(decoded == [sample])
  }

  @Test func aValueOfAnotherTypeIsAnError() throws {
    #expect(throws: (any Error).self) { try CodedValue(encoding: [1, 2]).decode(Sample.self) }
  }
}
