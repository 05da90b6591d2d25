import Photos

// Rows that have been checked. Each is given by its start, and runs on to the end of its block.
extension TableSchema {
  func cell(_ field: Int, inRow row: UnsafeRawBufferPointer) -> FieldCell {
    var found: FieldCell = .empty
    if case .delimited(let separator) = format {
      var scanner = DelimitedScanner(row, separator: separator)
      for _ in 0...field { found = scanner.next().0 }
      found = unpadded(found)
    } else {
      found = member(field, inRow: row)
    }
    found.style = styles[field]
    return found
  }

  /// Returns the row's length. A row of JSON Lines may lack any field, and its objects are given whole.
  @discardableResult
  func forEachCell(inRow row: UnsafeRawBufferPointer, _ body: (Int, FieldCell) -> Void) -> Int {
    var field: Int = -1
    func visit(_ cell: FieldCell) {
      var styled: FieldCell = unpadded(cell)
      if field < styles.count { styled.style = styles[field] }
      body(field, styled)
    }
    guard case .delimited(let separator) = format else {
      var scanner = JSONScanner(row)
      try? scanner.forEachMember { key, value in
        field = key.withContent { bytes in
          keys.dropFirst(field + 1).first?.matches(bytes, in: nil) == true
            ? field + 1 : keys.firstIndex { $0.matches(bytes, in: nil) } ?? 0
        }
        visit(value)
        return true
      }
      return row.endOfLine(from: 0)
    }
    var scanner = DelimitedScanner(row, separator: separator)
    _ = scanner.forEachCell { cell in
      field += 1
      visit(cell)
    }
    return scanner.rowEnd
  }

  @inline(__always) func unpadded(_ cell: FieldCell) -> FieldCell {
    guard isSpaced, cell.form == .bare else { return cell }
    return FieldCell(form: .bare, bytes: UnsafeRawBufferPointer(rebasing: cell.bytes.drop { $0 == .space }))
  }

  private func member(_ field: Int, inRow row: UnsafeRawBufferPointer) -> FieldCell {
    let object: FieldCell = keys[field].parent.map { member($0, inRow: row) } ?? FieldCell(form: .object, bytes: row)
    guard object.form == .object else { return .empty }
    var scanner = JSONScanner(object.bytes)
    var found: FieldCell = .empty
    try? scanner.forEachMember { key, value in
      guard key.withContent(keys[field].name.elementsEqual) else { return true }
      found = value
      return false
    }
    return found
  }
}
