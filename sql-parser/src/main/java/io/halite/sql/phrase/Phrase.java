package io.halite.sql.phrase;

import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** What analysis made of one phrase of a query, for a {@link Phrasebook}. Threads share it. */
public sealed interface Phrase {
  /** No meaning yet, or none that holds in every query. */
  enum Unread implements Phrase {
    SEEN_ONCE,
    UNUSABLE
  }

  /**
   * A FROM clause, over whose fields the other phrases are.
   *
   * @param plan as Calcite prints the rows
   */
  record Tables(RelNode rows, String plan, Set<TableName> names) implements Phrase {}

  /** A condition, whose lifted literals are numbered from zero, or a key of GROUP BY. */
  record Expression(RexNode value) implements Phrase {}

  /** A select item. {@code value} is over the results of the calls, if there are any. */
  record Item(Column column, RexNode value, List<Call> calls) implements Phrase {}

  /** An aggregate call, whose own numbers of fields mean nothing. */
  record Call(AggregateCall call, List<RexNode> arguments, @Nullable RexNode filter) {}

  /** An order by one select item. It holds unless another item has one of these names. */
  record Order(RelFieldCollation collation, List<String> names) implements Phrase {}

  record Limit(@Nullable RexNode offset, @Nullable RexNode fetch) implements Phrase {}
}
