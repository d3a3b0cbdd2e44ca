package io.halite.storage.csv;

import io.halite.engine.expr.CommonTypes;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TypeGuess;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;

/**
 * How one file is laid out.
 *
 * @param trims whether spaces around a field are no part of it
 * @param titleLines how many lines come before the first record
 * @param first the fields of the header, or of the first row if there is none. Empty for an empty
 *     file
 */
record CsvLayout(
    String delimiter, boolean trims, long titleLines, List<String> first, ColumnNames names) {
  int width() {
    return first.size();
  }

  /** The width without any unnamed fields at the end, as a separator after each field makes. */
  int namedWidth() {
    int width = width();
    while (width > 1 && first.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  /**
   * Refuses a supposed header that looks like a title, or like a row that would then be lost.
   *
   * @param types those of the fields
   */
  void checkHeader(List<DataType> types, Spelling spelling, String file) {
    long named = first.stream().filter(field -> !field.isBlank()).count();
    if (named <= 1 && width() > 2) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          file
              + ": line "
              + (titleLines + 1)
              + " looks like a title, not a header; pass over it with OPTIONS (skip '"
              + (titleLines + 1)
              + "'), or keep it with OPTIONS (header 'true')");
    }
    boolean typed = false;
    for (int i = 0; i < types.size(); i++) {
      DataType type = types.get(i);
      if (!first.get(i).isBlank() && type.kind() != TypeKind.VARCHAR) {
        TypeGuess guess = new TypeGuess(spelling);
        guess.add(first.get(i));
        if (CommonTypes.find(guess.type(), type) == null) {
          return;
        }
        typed = true;
      }
    }
    if (typed) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          file
              + ": the first line looks like a row, not a header; say which with OPTIONS (header"
              + " 'false') or OPTIONS (header 'true'), and pass over any title with the option"
              + " skip");
    }
  }
}
