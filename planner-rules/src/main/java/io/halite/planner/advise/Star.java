package io.halite.planner.advise;

import com.google.common.hash.Hashing;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ExprPrinter;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The joins of a block that a model could make. Of its largest tables, the one with the most joins
 * is the fact table, and the others hang from that by their most nearly unique keys. What is left
 * is joined to a layout when asked.
 *
 * @param links each after those that its condition reads
 */
record Star(Relation.Table fact, List<Link> links) {
  /** Tables within this factor of one another are of like size. */
  private static final int LIKE_SIZE = 2;

  /** Joins that would repeat each fact row more often than this are left out of a model. */
  private static final int MOST_REPEATS = 16;

  /**
   * One lookup.
   *
   * @param key equal in any two queries that join the same table by the same path
   * @param parents the links that its condition reads, directly or not, in order
   * @param matched a column of its own that is NULL only where nothing matched
   */
  record Link(
      String key, Input input, List<Expr> on, List<Link> parents, Expr matched, double uniqueness) {
    Relation.Table table() {
      return (Relation.Table) input.relation();
    }
  }

  /** Null unless the block has an inner join to a table of the catalog. */
  static @Nullable Star of(Block block, WorkloadQuery query, Site site) {
    List<Input> left =
        Lists.filter(
            block.inputs(),
            input ->
                (input.isInner() || input.kind() == Input.Kind.LEFT)
                    && input.relation() instanceof Relation.Table table
                    && site.version.table(table.name()).isPresent()
                    && (!query.confidential()
                        || input.on().stream().allMatch(SqlText::isImpersonal)));
    List<Relation.Table> inner =
        Lists.map(Lists.filter(left, Input::isInner), input -> (Relation.Table) input.relation());
    long most = inner.stream().mapToLong(site::rows).max().orElse(0);
    Relation.Table fact =
        inner.stream()
            .filter(table -> site.rows(table) * LIKE_SIZE >= most)
            .max(
                Comparator.<Relation.Table>comparingLong(table -> partners(table, inner, block))
                    .thenComparingLong(site::rows))
            .orElse(null);
    if (fact == null) {
      return null;
    }
    left.removeIf(
        input ->
            input.relation().equals(fact)
                || site.rows((Relation.Table) input.relation()) > site.rows(fact) * LIKE_SIZE);
    Star star = new Star(fact, List.of());
    for (Link next = star.bestLink(left, block, site);
        next != null;
        next = star.bestLink(left, block, site)) {
      left.remove(next.input);
      star = new Star(fact, Lists.concat(star.links, List.of(next)));
    }
    return star;
  }

  private static long partners(Relation.Table table, List<Relation.Table> others, Block block) {
    return others.stream()
        .filter(other -> !other.equals(table) && !between(table, other, block).isEmpty())
        .count();
  }

  private @Nullable Link bestLink(List<Input> left, Block block, Site site) {
    List<Link> options = new ArrayList<>();
    for (Input input : left) {
      List<List<Expr>> conditions =
          input.isInner()
              ? Lists.map(tables(), parent -> between(parent, input.relation(), block))
              : List.of(input.on());
      for (List<Expr> on : conditions) {
        Optional.ofNullable(link(input, on, site)).ifPresent(options::add);
      }
    }
    double repeats =
        links.stream().mapToDouble(link -> 1 / link.uniqueness).reduce(1, (a, b) -> a * b);
    return options.stream()
        .filter(link -> link.uniqueness == 1 || repeats / link.uniqueness <= MOST_REPEATS)
        .max(Comparator.comparingDouble(Link::uniqueness))
        .orElse(null);
  }

  /** A conjunct with a literal in it is a filter, which the next query will have otherwise. */
  private static List<Expr> between(Relation parent, Relation lookup, Block block) {
    BitSet both = parent.columnIds();
    both.or(lookup.columnIds());
    return Lists.filter(
        block.conjuncts(),
        conjunct ->
            Conjuncts.asKey(conjunct, parent.columnIds(), lookup.columnIds()) != null
                || (Conjuncts.isWithin(conjunct, both)
                    && !Conjuncts.isWithin(conjunct, parent.columnIds())
                    && !Conjuncts.isWithin(conjunct, lookup.columnIds())
                    && !Exprs.contains(
                        conjunct,
                        part -> part instanceof Expr.Literal || part instanceof Expr.Parameter)));
  }

  private @Nullable Link link(Input input, List<Expr> on, Site site) {
    Relation.Table table = (Relation.Table) input.relation();
    BitSet before = new BitSet();
    tables().forEach(each -> before.or(each.columnIds()));
    BitSet others = Exprs.columns(on);
    others.andNot(table.columnIds());
    if (!Conjuncts.isSubset(others, before) || !on.stream().allMatch(SqlText::isStorable)) {
      return null;
    }
    IntFunction<String> paths = id -> table.columnIds().get(id) ? "." + name(table, id) : path(id);
    Set<String> parts = new TreeSet<>();
    BitSet ownKeys = new BitSet();
    for (Expr conjunct : on) {
      JoinKey key = Conjuncts.asKey(conjunct, before, table.columnIds());
      if (key == null || key.nullsEqual()) {
        parts.add(ExprPrinter.canonical(conjunct, paths));
      } else {
        parts.add(
            ExprPrinter.canonical(key.probe(), paths)
                + "="
                + ExprPrinter.canonical(key.build(), paths));
        Exprs.addColumns(key.build(), ownKeys);
      }
    }
    if (ownKeys.isEmpty()) {
      return null;
    }
    List<Link> parents =
        links.stream()
            .filter(link -> link.table().columnIds().intersects(others))
            .flatMap(link -> Lists.concat(link.parents, List.of(link)).stream())
            .distinct()
            .sorted(Comparator.comparingInt(links::indexOf))
            .toList();
    double keys =
        ownKeys.stream()
            .mapToDouble(id -> (double) site.distinct(table, id))
            .reduce(1, (a, b) -> a * b);
    Expr matched = table.columns().get(ownKeys.nextSetBit(0) - table.columns().get(0).index());
    // A digest, since a key holds its parents' keys once for each column that it reads of them.
    String key =
        Hashing.sha256().hashUnencodedChars(Names.fold(table.name().toSql()) + parts).toString();
    return new Link(
        key,
        input,
        on,
        parents,
        matched,
        Math.min(1, keys / (double) Math.max(1, site.rows(table))));
  }

  List<Relation.Table> tables() {
    return Lists.concat(List.of(fact), Lists.map(links, Link::table));
  }

  private String path(int id) {
    return column(id, (key, name) -> key + "." + name);
  }

  /**
   * Writes a column of one of its tables from its link's key, which is empty for the fact table.
   */
  String column(int id, BinaryOperator<String> writer) {
    for (Link link : links) {
      if (link.table().columnIds().get(id)) {
        return writer.apply(link.key, name(link.table(), id));
      }
    }
    return writer.apply("", name(fact, id));
  }

  private static String name(Relation.Table table, int id) {
    return table.columnNames().get(id - table.columns().get(0).index());
  }
}
