package io.halite.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Positions in a flat vector of any type. The dictionary may hold NULL, repeats and values that no
 * row uses. Batches share a dictionary object for as long as they can, so that work per entry is
 * remembered by its identity.
 */
public record DictionaryVector(int[] codes, Vector dictionary, int size) implements Vector {
  public DictionaryVector {
    dictionary = dictionary.flatten();
  }

  @Override
  public boolean isNull(int row) {
    return dictionary.isNull(codes[row]);
  }

  @Override
  public @Nullable Object get(int row) {
    return dictionary.get(codes[row]);
  }

  @Override
  public DictionaryVector gather(int[] rows, int count) {
    int[] from = codes;
    int[] gathered = new int[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = from[rows[i]];
    }
    return new DictionaryVector(gathered, dictionary, count);
  }

  @Override
  public Vector slice(int from, int to) {
    return new DictionaryVector(Arrays.copyOfRange(codes, from, to), dictionary, to - from);
  }

  @Override
  public Vector flatten() {
    return dictionary.gather(codes, size);
  }

  /** Whether the codes are equal and ordered just as the values are, NULL being the highest. */
  public boolean isSorted() {
    return dictionary instanceof ObjectVector entries && entries.ascending();
  }

  /** Whether both have the very same array of codes, as columns from one lookup table do. */
  public boolean sharesCodesWith(Vector other) {
    return other instanceof DictionaryVector coded && coded.codes == codes;
  }
}
