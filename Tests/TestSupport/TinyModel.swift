import Foundation
import Meaning
import Photos
import Pixels

/// A SigLIP with random weights, whose sizes fit no register or block evenly.
package struct TinyModel {
  package var tensors: [(name: String, shape: [Int], numbers: [Float])] = []
  package var type = "F32"
  package static let words = ["dog", "beach", "on", "a", "red", "car"]
  package static let settings = Bytes(
    """
    {
      "text_config": {"hidden_size": 36, "num_attention_heads": 2},\r
      "vision_config": {
        "hidden_size": 36,
        "num_attention_heads": 3
      }
    }

    """
  )

  package init(seed: Int = 1, width: Int = 36, hidden: Int = 300) {
    var random = SeededRandom(seed: seed)
    func add(_ name: String, _ shape: Int..., around mean: Float = 0) {
      let spread = shape.count == 1 ? 0.1 : 1.7 / Float(shape.dropFirst().reduce(1, *)).squareRoot()
      tensors.append(
        (name, shape, (0..<shape.reduce(1, *)).map { _ in mean + .random(in: -spread...spread, using: &random) }))
    }
    func linear(_ name: String, _ outputs: Int = width, _ inputs: Int = width) {
      add(name + ".weight", outputs, inputs)
      add(name + ".bias", outputs)
    }
    func norm(_ name: String) {
      add(name + ".weight", width, around: 1)
      add(name + ".bias", width)
    }
    func perceptron(_ name: String) {
      linear(name + "mlp.fc1", hidden, width)
      linear(name + "mlp.fc2", width, hidden)
    }
    for layer in ["text", "vision"].flatMap({ tower in (0..<2).map { "\(tower)_model.encoder.layers.\($0)." } }) {
      for part in ["q", "k", "v", "out"] { linear(layer + "self_attn.\(part)_proj") }
      for number in 1...2 { norm(layer + "layer_norm\(number)") }
      perceptron(layer)
    }
    add("text_model.embeddings.token_embedding.weight", 280, width)
    add("text_model.embeddings.position_embedding.weight", 12, width)
    norm("text_model.final_layer_norm")
    linear("text_model.head")
    add("vision_model.embeddings.patch_embedding.weight", width, 3, 5, 5)
    add("vision_model.embeddings.patch_embedding.bias", width)
    add("vision_model.embeddings.position_embedding.weight", 25, width)
    norm("vision_model.post_layernorm")
    add("vision_model.head.probe", 1, 1, width)
    add("vision_model.head.attention.in_proj_weight", 3 * width, width)
    add("vision_model.head.attention.in_proj_bias", 3 * width)
    linear("vision_model.head.attention.out_proj")
    norm("vision_model.head.layernorm")
    perceptron("vision_model.head.")
  }

  package var weights: Bytes {
    var data: Bytes = []
    let entries = tensors.map { name, shape, numbers in
      let start = data.count
      numbers.withUnsafeBytes { data += $0 }
      return #""\#(name)":{"dtype":"\#(type)","shape":\#(shape),"data_offsets":[\#(start),\#(data.count)]}"#
    }
    let header = Bytes(#"{"__metadata__":{"format":"pt"},"# + entries.joined(separator: ",") + "}")
    let padded = header + Bytes(repeating: 0x20, count: 8 - header.count % 8)
    return little(padded.count, 8) + padded + data
  }

  /// Three special tokens, 256 bytes, and then `▁`, each of the words after `▁`, `be` and `ach`.
  package static var vocabulary: Bytes { vocabulary(bytes: 256) }

  package static func vocabulary(bytes count: Int) -> Bytes {
    func field(_ number: Int, _ body: Bytes) -> Bytes { [UInt8(number << 3 | 2), UInt8(body.count)] + body }
    func piece(_ text: String, score: Float = 0, kind: UInt8 = 1) -> Bytes {
      field(1, field(1, Bytes(text)) + [0x15] + little(Int(score.bitPattern), 4) + [0x18, kind])
    }
    let special = piece("<pad>", kind: 3) + piece("</s>", kind: 3) + piece("<unk>", kind: 2)
    let bytes = (0..<count).flatMap { piece(String(format: "<0x%02X>", $0), kind: 6) }
    let normal = (["▁"] + words.map { "▁" + $0 } + ["be", "ach"]).flatMap { piece($0, score: -3) }
    return special + bytes + normal + field(2, [0x18, 1]) + field(3, field(1, Bytes("identity")))
  }

  package var files: [(name: String, bytes: Bytes)] {
    [(ModelFolder.vocabulary, Self.vocabulary), (ModelFolder.settings, Self.settings), (ModelFolder.weights, weights)]
  }

  package func write(to folder: String = "model", in sandbox: Sandbox) throws {
    for (name, bytes) in files { try sandbox.write("\(folder)/\(name)", bytes) }
  }
}

package func cosine(_ left: [Float], _ right: [Float]) -> Double {
  func dot(_ one: [Float], _ two: [Float]) -> Double { zip(one, two).reduce(0) { $0 + Double($1.0) * Double($1.1) } }
  return left.count == right.count ? dot(left, right) / (dot(left, left) * dot(right, right)).squareRoot() : .nan
}

/// SigLIP itself, and a Python that has `transformers`, as `.ci/model` fetches them.
package enum RealModel {
  package static let folder = Sandbox.project + "/.build/model/picksel/models/siglip-base-patch16-224"

  package static func open(on engine: Engine) throws -> Model { try Model.open(ModelFolder(Bytes(folder)), on: engine) }

  /// What `siglip.py` answers.
  package static func reference(_ request: [String: Any], in sandbox: Sandbox) throws -> [String: Any] {
    let command = [
      Sandbox.project + "/.build/reference/bin/python", Sandbox.project + "/Tests/Fixtures/siglip.py", folder,
    ]
    let ending = try sandbox.run(command, input: Bytes(JSONSerialization.data(withJSONObject: request)), timeout: 900)
    guard ending.status == 0, let answer = try ending.objects().first else { throw TestFailure(ending.errors) }
    return answer
  }
}
