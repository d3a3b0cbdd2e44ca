package io.halite.type;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;

/** A VARBINARY value. Nobody changes the array once it is wrapped. */
public record Bytes(byte[] array) implements Comparable<Bytes>, Serializable {
  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(array);
  }
}
