package io.halite.storage.parquet;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.FileErrors;

/** Reports of bytes that are not the Parquet that they claim to be. */
final class Malformed {
  private Malformed() {}

  static void unless(boolean holds, String otherwise) {
    if (!holds) {
      throw error(otherwise);
    }
  }

  static HaliteException error(String problem) {
    return ErrorCode.DATA_CORRUPTED.error("the file is damaged: " + problem);
  }

  /**
   * Names the place of a failure. Damage can surface as any exception from a decoder or a library,
   * and checking each offset beforehand would cost as much as the decoding.
   */
  static HaliteException at(String place, Exception failure) {
    if (!(failure instanceof HaliteException known)) {
      return ErrorCode.DATA_CORRUPTED.error(
          place + ": the file is damaged: its bytes cannot be decoded", failure);
    }
    return FileErrors.at(place, known);
  }
}
