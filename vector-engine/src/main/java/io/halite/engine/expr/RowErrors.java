package io.halite.engine.expr;

import io.halite.engine.vector.Selection;
import io.halite.error.HaliteException;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Errors of a batch's rows, held back until it is known which rows matter. */
final class RowErrors {
  private final int size;
  private HaliteException @Nullable [] errors;
  private int count;

  RowErrors(int size) {
    this.size = size;
  }

  /** Takes errors by their positions among the selected rows. */
  ObjIntConsumer<HaliteException> among(Selection rows) {
    return (error, position) -> {
      if (errors == null) {
        errors = new HaliteException[size];
      }
      errors[rows.row(position)] = error;
      count++;
    };
  }

  int count() {
    return count;
  }

  void raiseAnyOf(Selection rows) {
    for (int i = 0; errors != null && i < rows.count(); i++) {
      if (errors[rows.row(i)] != null) {
        throw errors[rows.row(i)];
      }
    }
  }
}
