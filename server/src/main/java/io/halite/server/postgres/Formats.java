package io.halite.server.postgres;

import java.util.ArrayList;
import java.util.List;

/**
 * Which of a list of values are binary: the protocol gives no code, one for all, or one for each.
 */
record Formats(List<Boolean> codes) {
  static final Formats TEXT = new Formats(List.of());

  static Formats read(Message message) {
    List<Boolean> codes = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      int code = message.int16();
      if (code != 0 && code != 1) {
        throw Message.violation("There is no format " + code);
      }
      codes.add(code == 1);
    }
    return new Formats(codes);
  }

  void check(int values) {
    if (codes.size() > 1 && codes.size() != values) {
      throw Message.violation(
          "The client gave " + codes.size() + " formats for " + values + " values");
    }
  }

  boolean isBinary(int index) {
    return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index);
  }
}
