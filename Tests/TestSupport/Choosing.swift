import Pixels

extension SeededRandom {
  package mutating func below(_ limit: Int) -> Int { .random(in: 0..<limit, using: &self) }
  package mutating func pick<Value>(_ values: [Value]) -> Value { values[below(values.count)] }
}
