// The steps on 64 bits.

internal sealed partial class PyStream {
  internal ulong a, b, c;
}

internal static partial class Py {
  internal static object py_whole_word(ulong word) => Tidy(word);
  internal static ulong py_word(object whole) => (ulong)Top(whole);
  internal static long stream_system_seed() {
    var bytes = new byte[8];
    using (var system = global::System.Security.Cryptography.RandomNumberGenerator.Create()) system.GetBytes(bytes);
    return BitConverter.ToInt64(bytes, 0) & (1L << 53) - 1;
  }

  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static ulong Stream__next(PyStream stream) {
    unchecked {
      ulong b = stream.b, c = stream.c, result = stream.a + b + (ulong)stream._counter++;
      stream.a = b ^ b >> 11;
      stream.b = c + (c << 3);
      stream.c = (c << 24 | c >> 40) + result;
      return result;
    }
  }
  internal static long Stream__below(PyStream stream, long bound) {
    ulong size = (ulong)bound, product;
    do product = (Stream__next(stream) >> 32) * size;
    while ((product & 0xffffffff) < size && (product & 0xffffffff) < 0x100000000 % size);
    return (long)(product >> 32);
  }
  [MethodImpl(MethodImplOptions.AggressiveInlining)]
  internal static long AliasTable__locate(PyAliasTable table, ulong bits) {
    unchecked {
      ulong size = (ulong)table._size, mask = (ulong)table._alias_bits;
      long column = (long)((bits >> 32) * size + ((bits & 0xffffffff) * size >> 32) >> 32);
      ulong cell = table._cells[column];
      long alias = (long)(cell & mask), stays = (long)((((bits * size | mask) >> 1) - (cell >> 1)) >> 63);
      return alias ^ (alias ^ column) & -stays; // with no branch to mispredict
    }
  }
  internal static string Stream__to_hex(PyStream stream) => $"{stream.a:x16}{stream.b:x16}{stream.c:x16}{stream._counter:x16}";
  internal static void Stream__from_hex(PyStream stream, string digits) {
    Func<int, ulong> word = at => Convert.ToUInt64(digits.Substring(16 * at, 16), 16);
    stream.a = word(0);
    stream.b = word(1);
    stream.c = word(2);
    stream._counter = (long)word(3);
  }
  internal static void Stream__set(PyStream stream, long a, long b, long c) {
    stream.a = (ulong)a;
    stream.b = (ulong)b;
    stream.c = (ulong)c;
  }
  internal static long Stream__hash(PyStream stream, PyList parts) {
    var name = new List<byte>();
    foreach (string part in parts) {
      int start = name.Count;
      for (int at = 0; at < part.Length; at++) { // UTF-8, which here keeps half a surrogate pair, as Python is told to
        int code = CodeAt(part, at), more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        name.Add((byte)(more > 0 ? 0xff80 >> more & 0xff | code >> 6 * more : code));
        for (int rest = more - 1; rest >= 0; rest--) name.Add((byte)(0x80 | code >> 6 * rest & 0x3f));
        if (more == 3) at++;
      }
      for (int length = name.Count - start, at = 0; at < 4; at++) name.Insert(start + at, (byte)(length >> 8 * at & 0xff));
    }
    ulong[] digest = Blake2b(name);
    stream.a = digest[0];
    stream.b = digest[1];
    stream.c = digest[2];
    return 0;
  }

  // RFC 7693, for a digest of 24 bytes.
  static readonly ulong[] blakeStart = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
  };
  static readonly int[] blakeOrder = (
    "0123456789abcdefea489fd61c02b753b8c052fdae3671947931dcbe265a40f8905724afe1bc683d" +
    "2c6a0b834d75fe19c51fed4a0763928bdb7ec13950f4862a6fe9b308c2d714a5a2847615fb9e3cd0"
  ).Select(digit => "0123456789abcdef".IndexOf(digit)).ToArray();

  static ulong Turned(ulong word, int by) => word >> by | word << 64 - by;
  static ulong[] Blake2b(List<byte> bytes) {
    ulong[] digest = (ulong[])blakeStart.Clone(), work = new ulong[16], block = new ulong[16];
    digest[0] ^= 0x01010018;
    for (int start = 0; start < bytes.Count; start += 128) {
      int end = Math.Min(start + 128, bytes.Count);
      Array.Clear(block, 0, 16);
      for (int at = start; at < end; at++) block[at - start >> 3] |= (ulong)bytes[at] << 8 * (at & 7);
      digest.CopyTo(work, 0);
      blakeStart.CopyTo(work, 8);
      work[12] ^= (ulong)end;
      if (end == bytes.Count) work[14] = ~work[14];
      for (int step = 0; step < 192; step++) { // 12 rounds, each of 4 columns and 4 diagonals, each in 2 halves
        int a = step >> 1 & 3, slant = step >> 3 & 1, b = 4 + (a + slant & 3), c = 8 + (a + 2 * slant & 3), d = 12 + (a + 3 * slant & 3);
        work[a] = unchecked(work[a] + work[b] + block[blakeOrder[step % 160]]);
        work[d] = Turned(work[d] ^ work[a], step % 2 == 1 ? 16 : 32);
        work[c] = unchecked(work[c] + work[d]);
        work[b] = Turned(work[b] ^ work[c], step % 2 == 1 ? 63 : 24);
      }
      for (int at = 0; at < 8; at++) digest[at] ^= work[at] ^ work[at + 8];
    }
    return digest;
  }
}
