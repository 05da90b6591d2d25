import enum Host.Memory

/// What a C function has allocated, with the length that it has set. Nothing if it has failed.
func adoptBytes(_ make: (inout Int) -> UnsafeMutablePointer<UInt8>?) -> [UInt8] {
  var length: Int = 0
  guard let bytes = make(&length) else { return [] }
  defer { Memory.free(bytes) }
  return [UInt8](UnsafeBufferPointer(start: bytes, count: length))
}
