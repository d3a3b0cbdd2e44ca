package io.halite.storage.parquet;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Sieve.Sifted;
import io.halite.engine.vector.Vector;
import java.util.Arrays;

/** What a sieve made of a dictionary's entries, so that only those that passed become strings. */
final class SiftedEntries {
  final Sieve sieve;

  /** Takes the dictionary's place: each entry's position among those that passed, or -1. */
  final LongVector positions;

  private final DictionaryVector passed;

  SiftedEntries(Sieve sieve, Vector entries) {
    this.sieve = sieve;
    Sifted sifted = sieve.sift(entries);
    int count = sifted.passed().count();
    long[] byEntry = new long[entries.size()];
    Arrays.fill(byEntry, -1);
    for (int i = 0; i < count; i++) {
      byEntry[sifted.passed().row(i)] = i;
    }
    positions = new LongVector(byEntry, null, byEntry.length);
    passed =
        sifted.values() instanceof DictionaryVector coded
            ? coded
            : new DictionaryVector(Selection.range(0, count), sifted.values(), count);
  }

  /** Of rows that were read with {@link #positions} as their dictionary. */
  Sifted sift(Vector rows) {
    if (!(rows instanceof DictionaryVector coded)) {
      throw Malformed.error("a page is not in the encoding that its column gives");
    }
    long[] byEntry = positions.values();
    int[] codes = coded.codes();
    int[] kept = new int[coded.size()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      kept[count] = row;
      count += (int) (~byEntry[codes[row]] >>> 63);
    }
    int[] picked = new int[count];
    for (int i = 0; i < count; i++) {
      picked[i] = (int) byEntry[codes[kept[i]]];
    }
    return new Sifted(Selection.of(kept, count, kept.length), passed.gather(picked, count));
  }
}
