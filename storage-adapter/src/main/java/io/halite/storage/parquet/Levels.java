package io.halite.storage.parquet;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One leaf's levels for the rows that were read last, from which the NULLs and list lengths of
 * everything above the leaf follow. An entry is a value, a NULL or an empty list.
 */
final class Levels {
  int[] definitions = {};

  /** All zero unless the leaf is repeated. */
  int[] repetitions = {};

  int count;

  /** Has bit {@code n} set if an entry's definition level is {@code n}, modulo 64. */
  long seen;

  /**
   * The rows, or the elements of lists at one depth. An entry starts one of them if it repeats no
   * deeper list and is defined at least this far.
   */
  record Scope(int definition, int repetition) {
    static final Scope ROWS = new Scope(0, 0);

    Scope elementsOf(Field.Repeated list) {
      return new Scope(list.definition() + 1, repetition + 1);
    }
  }

  void clear() {
    count = 0;
    seen = 0;
  }

  /** Adds room for some entries, and returns where it starts. */
  int extend(int more) {
    int start = count;
    count += more;
    if (count > definitions.length) {
      int capacity = Math.max(count, definitions.length + definitions.length / 2);
      definitions = Arrays.copyOf(definitions, capacity);
      repetitions = Arrays.copyOf(repetitions, capacity);
    }
    return start;
  }

  /** Which of the scope's {@code size} values are defined less far than this; null if none is. */
  boolean @Nullable [] nulls(Scope scope, int definition, int size) {
    if (!mayHaveLevel(scope.definition, definition)) {
      return null;
    }
    boolean[] nulls = new boolean[size + 1];
    int[] defined = definitions;
    int[] repeated = repetitions;
    int value = 0;
    for (int i = 0; i < count; i++) {
      nulls[value] = defined[i] < definition;
      value += starts(scope.definition, scope.repetition, defined[i], repeated[i]);
    }
    checkSize(value == size);
    return nulls;
  }

  /** Where the elements of each of the scope's {@code size} lists start, and the last one's end. */
  int[] offsets(Scope lists, Scope elements, int size) {
    int[] offsets = new int[size + 1];
    int[] defined = definitions;
    int[] repeated = repetitions;
    int list = 0;
    int element = 0;
    for (int i = 0; i < count; i++) {
      offsets[list] = element;
      list += starts(lists.definition, lists.repetition, defined[i], repeated[i]);
      element += starts(elements.definition, elements.repetition, defined[i], repeated[i]);
    }
    offsets[size] = element;
    checkSize(list == size && offsets[0] == 0);
    return offsets;
  }

  static void checkSize(boolean agrees) {
    Malformed.unless(agrees, "the parts of a nested column disagree on its shape");
  }

  private boolean mayHaveLevel(int from, int to) {
    return to - from >= Long.SIZE
        || (Long.rotateRight(seen, from) & ((1L << (to - from)) - 1)) != 0;
  }

  /** One or zero, without a branch: list lengths are as good as random. */
  private static int starts(int leastDefinition, int mostRepetition, int defined, int repeated) {
    return ((leastDefinition - 1 - defined) & (repeated - mostRepetition - 1)) >>> 31;
  }
}
