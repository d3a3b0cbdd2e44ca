package io.halite.engine.expr.kernel;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A short text for each day, such as its month's name. It is written once, and rows get its code in
 * a dictionary, so that what groups or compares them works once for each text too.
 */
public final class DayTextKernel implements Kernel {
  /** Past so many, texts repeat too seldom to be worth looking up. */
  private static final int MOST_TEXTS = 1 << 14;

  private static final int NULL_CODE = 0;

  private final List<@Nullable String> texts = new ArrayList<>();
  private final Map<String, Long> codeOfText = new HashMap<>();
  private final Kernel codesOfDays;
  private final Kernel byRow;
  private Vector dictionary = new ObjectVector(new Object[0], 0);

  /** The writer must not fail on any day. */
  public DayTextKernel(LongFunction<String> writer) {
    texts.add(null);
    codesOfDays =
        new RememberingKernel(
            day -> codeOfText.computeIfAbsent(writer.apply((Long) day), this::add));
    byRow = Kernels.values(DataType.VARCHAR, day -> writer.apply((Long) day));
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    if (texts.size() > MOST_TEXTS) {
      return byRow.apply(arguments, size);
    }
    LongVector found = (LongVector) codesOfDays.apply(arguments, size);
    int[] codes = new int[size];
    for (int row = 0; row < size; row++) {
      codes[row] = found.isNull(row) ? NULL_CODE : (int) found.values()[row];
    }
    if (dictionary.size() < texts.size()) {
      dictionary = new ObjectVector(texts.toArray(), texts.size());
    }
    return new DictionaryVector(codes, dictionary, size);
  }

  private Long add(String text) {
    texts.add(text);
    return texts.size() - 1L;
  }
}
