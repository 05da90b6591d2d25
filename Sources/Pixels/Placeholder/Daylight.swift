/// The colours of one time of day.
struct Daylight {
  let zenith: Color
  let sky: Color
  let horizon: Color
  let sun: Color
  let farRidge: Color
  let nearRidge: Color

  private init(_ zenith: UInt32, _ sky: UInt32, _ horizon: UInt32, _ sun: UInt32, _ far: UInt32, _ near: UInt32) {
    self.zenith = Color(hex: zenith)
    self.sky = Color(hex: sky)
    self.horizon = Color(hex: horizon)
    self.sun = Color(hex: sun)
    farRidge = Color(hex: far)
    nearRidge = Color(hex: near)
  }

  var isNight: Bool { sky.brightness < 75 }

  /// A prime number of them, so that no column of a grid repeats one.
  static let all: [Daylight] = [
    Daylight(0x35306E, 0xD65C7A, 0xFFC27A, 0xFFF6D5, 0xA5527F, 0x271A45),
    Daylight(0x1F6FD0, 0x62B3F0, 0xDDF3FF, 0xFFFFF0, 0x6C9FCB, 0x124A46),
    Daylight(0xD9772B, 0xF7B045, 0xFFEBAD, 0xFFFFF2, 0xD1823F, 0x4C2318),
    Daylight(0x060B2B, 0x1B2F6B, 0x5F86C4, 0xF2F6FF, 0x2F4A8A, 0x070D26),
    Daylight(0x1B8A96, 0x74CDBE, 0xF7F3C6, 0xFFFDE8, 0x55A69B, 0x0B3B43),
    Daylight(0x7468C9, 0xD6A0D8, 0xFFE0D2, 0xFFFAF0, 0x9C7FC4, 0x35296B),
    Daylight(0x4A1238, 0xC9383F, 0xFF9F45, 0xFFEDB0, 0x8F2A43, 0x220A22),
    Daylight(0x5B8FB9, 0xAECBE0, 0xFFF1E0, 0xFFFFFF, 0x91AECB, 0x28425F),
    Daylight(0x04162B, 0x0B4F5C, 0x4FD1A1, 0xEFFFF6, 0x1A6B6B, 0x03141F),
    Daylight(0x3F7FBF, 0xF0B7A4, 0xFFE3A3, 0xFFFBE6, 0xC98A7D, 0x5A2E3A),
    Daylight(0x4C9BD6, 0xA9DBE8, 0xF6F8CF, 0xFFFFE6, 0x86B987, 0x1F4D27),
    Daylight(0x150C3D, 0x55268A, 0xF0679B, 0xFFE3EC, 0x6B2F8C, 0x120930),
    Daylight(0x1D4A73, 0x5E9AA6, 0xFFB36B, 0xFFF2CC, 0x5F7385, 0x12253A),
  ]
}
