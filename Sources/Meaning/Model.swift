import Host
import Photos
import Pixels

/// SigLIP: it gives pictures and texts vectors of length 1, which point the same way if the text describes the picture.
package final class Model {
  package let tokenizer: Tokenizer
  private let pictures: PictureTower
  private let texts: TextTower
  private let engine: Engine
  private var file: MappedFile?
  private var packedWeights: MappedFile?

  package init(_ weights: SafeTensors, _ tokenizer: Tokenizer, _ settings: ModelSettings, on engine: Engine)
    throws(ModelError)
  {
    self.tokenizer = tokenizer
    self.engine = engine
    pictures = try PictureTower(in: weights, settings)
    texts = try TextTower(in: weights, settings, vectorLength: pictures.vectorLength)
    guard tokenizer.vocabularySize <= texts.vocabularySize else {
      throw ModelError("the \(ModelFolder.vocabulary) beside it is another model's")
    }
  }

  /// Opens the model. An error names the file at fault.
  package static func open(_ folder: ModelFolder, on engine: Engine) throws(ModelError) -> Model {
    func reading<Value>(_ name: String, _ read: (Bytes) throws -> Value) throws(ModelError) -> Value {
      do { return try read(folder.path(of: name)) } catch {
        throw ModelError("\(folder.path(of: name).text): \((error as? ModelError)?.reason ?? "\(error)")")
      }
    }
    let tokenizer: Tokenizer = try reading(ModelFolder.vocabulary) { try Tokenizer(Files.read($0, limit: 32 << 20)) }
    let settings: ModelSettings = try reading(ModelFolder.settings) {
      try ModelSettings(Files.exists($0) ? Files.read($0, limit: 1 << 20) : nil)
    }
    return try reading(ModelFolder.weights) { path in
      let descriptor = try Descriptor(openingAtOnce: path)
      defer { descriptor.close() }
      let file = try MappedFile(descriptor)
      let model = try Model(
        SafeTensors(UnsafeRawBufferPointer(file.bytes), owner: file), tokenizer, settings, on: engine)
      model.file = file
      return model
    }
  }

  /// The pixels across a picture as the model sees it.
  package var side: Int { pictures.side }
  package var vectorLength: Int { pictures.vectorLength }
  /// How many tokens of a text are read.
  package var mostTokens: Int { texts.length - 1 }

  package func vector(of picture: Bitmap) throws(ModelError) -> [Float] {
    try Self.unit(pictures.vector(of: picture.squeezed(to: side), on: engine))
  }

  package func vector(ofTokens tokens: [Int]) throws(ModelError) -> [Float] {
    let ids: ArraySlice<Int> = tokens.prefix(mostTokens) + repeatElement(tokenizer.ending, count: texts.length)
    return try Self.unit(texts.vector(of: Array(ids.prefix(texts.length)), on: engine))
  }

  /// Keeps the picture tower's weights as the kernel reads them, in a file in memory that other processes may share.
  /// The first to come fills it. If it cannot be had, they are packed anew for each picture.
  package func sharePackedWeights(in path: Bytes) {
    guard packedWeights == nil,
      let shared = try? Descriptor(opening: path, flags: Descriptor.readAndWrite)
    else { return }
    defer { shared.close() }
    let products: [Linear] = pictures.products
    let length: Int = products.reduce(0) { $0 + Engine.packedSize(of: $1.weights) }
    Files.whileLocking(path) {
      // One more byte says that all before it are written.
      guard let mapped = try? MappedFile(shared, length: length + 1), var next = mapped.bytes.baseAddress else {
        return
      }
      for product in products {
        if mapped.bytes[length] == 0 {
          Engine.pack(product.weights, into: next)
          file?.release()
        }
        product.packed = UnsafeRawPointer(next)
        next += Engine.packedSize(of: product.weights)
      }
      mapped.bytes[length] = 1
      packedWeights = mapped
    }
  }

  private static func unit(_ vector: [Float]) throws(ModelError) -> [Float] {
    let length: Double = vector.reduce(0) { $0 + Double($1) * Double($1) }.squareRoot()
    guard length.isFinite, length > 0 else { throw ModelError("the model is damaged: what it gives is not a number") }
    return vector.map { Float(Double($0) / length) }
  }
}
