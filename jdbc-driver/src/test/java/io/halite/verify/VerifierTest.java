package io.halite.verify;

import static io.halite.verify.Verdict.Outcome.DIFFERENT;
import static io.halite.verify.Verdict.Outcome.SAME;
import static io.halite.verify.Verdict.Outcome.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.halite.engine.exec.Execution;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class VerifierTest {
  private final Verifier verifier = new Verifier(Execution.singleThreaded());

  /** Rows of a name and a number. */
  private static Plan rows(Object... values) {
    List<List<Object>> rows = Lists.partition(Arrays.asList(values), 2);
    return MemorySource.ofRows(List.of(DataType.VARCHAR, DataType.DOUBLE), rows).scan();
  }

  private static Plan top(int count, Plan input) {
    return new Plan.Sort(input, List.of(SortKey.ascending(1)), count);
  }

  private Verdict.Outcome compare(Plan cube, Plan source) {
    return verifier.compare(() -> cube, () -> source).outcome();
  }

  @Test
  void allowsLastDigitsAndOpenOrder() {
    assertThat(compare(rows("a", 0.1 + 0.2, "b", null), rows("b", null, "a", 0.3))).isEqualTo(SAME);
    assertThat(compare(rows("a", Double.NaN), rows("a", Double.NaN))).isEqualTo(SAME);
  }

  @Test
  void tinyNumbersThatDifferAreNotTheSame() {
    assertThat(compare(rows("a", 1e-12), rows("a", 7e-12))).isEqualTo(UNDECIDED);
    assertThat(compare(rows("a", 1e-12), rows("a", Math.nextUp(1e-12)))).isEqualTo(SAME);
    assertThat(compare(rows("a", 5e-17, "b", 2.0), rows("a", 0.0, "b", 2.0))).isEqualTo(SAME);
  }

  @Test
  void findsValuesRowsAndOrderThatDiffer() {
    assertThat(verifier.compare(() -> rows("a", 1.0), () -> rows("a", 1.000001)))
        .isEqualTo(
            new Verdict(DIFFERENT, "indexes give (a, 1.0) where the sources give (a, 1.000001)"));
    assertThat(compare(rows("a", 0.0), rows("a", null))).isEqualTo(DIFFERENT);
    assertThat(compare(rows("a", 1.0), rows("a", Double.POSITIVE_INFINITY))).isEqualTo(DIFFERENT);
    assertThat(compare(rows("a", 1.0), rows("a", 1.0, "a", 1.0))).isEqualTo(DIFFERENT);
    assertThat(compare(rows("b", 2.0, "a", 1.0), top(9, rows("b", 2.0, "a", 1.0))))
        .isEqualTo(DIFFERENT);
  }

  @Test
  void aLimitMayKeepAnyTieButNoOtherRow() {
    Plan first = new Plan.Limit(rows("a", 1.0, "b", 1.0), 0, 1);
    Plan second = new Plan.Limit(rows("b", 1.0, "a", 1.0), 0, 1);
    assertThat(compare(first, second)).isEqualTo(SAME);
    assertThat(compare(top(1, rows("a", 1.0, "b", 2.0)), top(1, rows("c", 1.0, "b", 2.0))))
        .isEqualTo(DIFFERENT);
    assertThat(compare(new Plan.Union(List.of(first)), new Plan.Union(List.of(second))))
        .isEqualTo(UNDECIDED);
  }

  @Test
  void errorsMustBeTheSame() {
    Supplier<Plan> overflow =
        () -> {
          throw ErrorCode.NUMERIC_OVERFLOW.error("too big");
        };
    Supplier<Plan> division =
        () -> {
          throw ErrorCode.DIVISION_BY_ZERO.error("by zero");
        };
    assertThat(verifier.compare(overflow, overflow).outcome()).isEqualTo(SAME);
    assertThat(verifier.compare(overflow, division).outcome()).isEqualTo(DIFFERENT);
    assertThat(verifier.compare(() -> rows(), overflow).outcome()).isEqualTo(DIFFERENT);
  }
}
