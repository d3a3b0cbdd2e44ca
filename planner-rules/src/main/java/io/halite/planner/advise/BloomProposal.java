package io.halite.planner.advise;

import com.google.common.base.Suppliers;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.summary.Reading;
import io.halite.planner.model.FlatTable;
import io.halite.planner.size.Size;
import io.halite.segment.BloomIndex;
import io.halite.table.ExternalTable;
import io.halite.type.TypeKind;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Bloom index on a column of a host's fact table. */
final class BloomProposal implements Proposal {
  private final Host host;
  private final int dimension;
  private final int position;
  private final Supplier<Size> size;

  private BloomProposal(Host host, int dimension, int position, Site site) {
    this.host = host;
    this.dimension = dimension;
    this.position = position;
    size =
        Suppliers.memoize(
            () ->
                new Size(
                    host.sizes().flatRows(),
                    site.planner
                        .sizes()
                        .bloomIndexBytes(
                            table(),
                            position,
                            BloomIndex.DEFAULT_FPP,
                            site.version,
                            site.execution)));
  }

  /** Null unless the dimension is a column of the fact table that has no Bloom index. */
  static @Nullable BloomProposal of(Host host, int dimension, Site site) {
    FlatTable.Member fact = host.wide.fact();
    if (!(host.wide.dimension(dimension) instanceof Expr.ColumnRef column)
        || !fact.has(column.index())
        || column.type().kind() == TypeKind.INTERVAL) {
      return null;
    }
    BloomProposal proposal = new BloomProposal(host, dimension, column.index(), site);
    return site.version.indexes().stream()
            .anyMatch(
                index ->
                    index.table().equals(fact.table().name())
                        && index.column().equals(List.of(proposal.column())))
        ? null
        : proposal;
  }

  @Override
  public Host host() {
    return host;
  }

  ExternalTable table() {
    return host.wide.fact().table();
  }

  String column() {
    return table().columns().get(position).name();
  }

  /** The share of a scan's parts that hold any of the rows with some values. */
  static double shareRead(Shape shape, ValueSet values, double rowsPerValue) {
    return shape.splits < 2
        ? 1
        : 1 - Math.pow(1 - 1.0 / shape.splits, values.rangeCount() * Math.max(1, rowsPerValue));
  }

  /** It serves the queries of any model over its table. */
  @Override
  public @Nullable Reading read(Want want) {
    ValueSet values =
        want.host.wide.fact().table().equals(table()) ? want.shape.points().get(position) : null;
    if (values == null) {
      return null;
    }
    double distinct = (double) Math.max(1, host.sizes().distinct(List.of(dimension)));
    double share = shareRead(want.shape, values, (double) host.sizes().flatRows() / distinct);
    return new Reading(
        Costs.SOURCE_QUERY + (want.sourceCost - Costs.SOURCE_QUERY) * share,
        want.shape.factRows * share);
  }

  @Override
  public Size size() {
    return size.get();
  }

  @Override
  public double leastBytes() {
    return 0;
  }
}
