import Photos
import Tables

/// What `config.json` says that the weights' shapes do not. What it leaves out is as in SigLIP's base size.
package struct ModelSettings {
  private let file: JSONValue?

  /// Nil if there is no such file.
  package init(_ bytes: Bytes?) throws(ModelError) {
    file = bytes.flatMap { TextEncoding.text(ofFile: $0).withUnsafeBytes(JSONValue.init(object:)) }
    guard (file == nil) == (bytes == nil) else { throw ModelError("it is not a JSON object") }
  }

  func shape(of tower: String, width: Int) throws(ModelError) -> TowerShape {
    guard file != nil || width == 768 else { throw ModelError("a model of this size needs its config.json beside it") }
    let own: JSONValue? = file?[tower + "_config"]
    let heads: Int = own?["num_attention_heads"]?.integer ?? 12
    let epsilon: Double = own?["layer_norm_eps"]?.real ?? 1e-6
    guard width <= 4096, heads > 0, width % heads == 0, own?["hidden_size"]?.integer ?? 768 == width,
      (0...1).contains(epsilon), own?["hidden_act"]?.string ?? "gelu_pytorch_tanh" == "gelu_pytorch_tanh"
    else { throw ModelError("the config.json beside it describes another model") }
    return TowerShape(width: width, heads: heads, epsilon: Float(epsilon))
  }
}
