package io.halite.sql.validate;

import static java.util.stream.Collectors.joining;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.FilteredTable;
import io.halite.sql.LentRows;
import io.halite.sql.TableLookup;
import io.halite.sql.function.SuppliedFunction;
import io.halite.sql.operator.HaliteRexBuilder;
import io.halite.sql.parser.Limits;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.type.CalciteTypes;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** The analysis of one statement, and of the views that it uses. */
public final class Analysis {
  private static final HepProgram NO_RULES = HepProgram.builder().build();

  /**
   * The statement's own query or a view's. Each has its own scope, so no name leaks between them.
   */
  record Validated(
      HaliteValidator validator, Schemas schemas, SqlNode query, Map<SqlNode, SqlNode> originals) {}

  private final TableLookup lookup;
  private final Parameters parameters;
  private final RelOptCluster cluster;
  private final Set<TableName> used = new LinkedHashSet<>();
  private final Set<String> columnNames = new LinkedHashSet<>();
  private final Map<TableName, Validated> views = new HashMap<>();
  private final List<TableName> openViews = new ArrayList<>();
  private final IdentityHashMap<SqlNode, Integer> recursions = new IdentityHashMap<>(0);
  private int selects;
  private int randomCalls;

  private final Supplier<List<SuppliedFunction>> functions;
  private boolean callsSupplied;

  /** How many views and row filters the text being analyzed is inside. */
  private int enclosures;

  private Analysis(
      TableLookup lookup, Supplier<List<SuppliedFunction>> functions, Parameters parameters) {
    this.functions = functions;
    this.lookup = lookup;
    this.parameters = parameters;
    cluster = newCluster(new HaliteRexBuilder(parameters::infer));
  }

  /** For the nodes of one statement, on one thread. */
  public static RelOptCluster newCluster(HaliteRexBuilder builder) {
    RelOptCluster cluster = RelOptCluster.create(new HepPlanner(NO_RULES), builder);
    cluster.setMetadataQuerySupplier(NoStatistics::new);
    return cluster;
  }

  public static AnalyzedQuery run(
      TableLookup lookup,
      Supplier<List<SuppliedFunction>> functions,
      Statement.Query query,
      LiftedSql lifted,
      List<? extends @Nullable DataType> parameterTypes) {
    Parameters parameters = new Parameters(query.parameterCount(), parameterTypes, lifted);
    Analysis analysis = new Analysis(lookup, functions, parameters);
    return analysis.explainingFailures(() -> analysis.analyze(query.node()));
  }

  public static List<Column> viewColumns(TableLookup lookup, TableLookup.View view) {
    Analysis analysis = new Analysis(lookup, List::of, Parameters.none());
    analysis.openViews.add(view.name());
    return analysis.explainingFailures(
        () -> {
          Validated query = analysis.validate(view, lookup);
          analysis.convert(query);
          return CalciteTypes.toColumns(rowType(query));
        });
  }

  private <T> T explainingFailures(Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError e) {
      throw Limits.tooDeep();
    } catch (RuntimeException | AssertionError e) {
      throw ValidationErrors.explain(e, lookup, columnNames);
    }
  }

  private AnalyzedQuery analyze(SqlNode node) {
    Normalizer normalizer = new Normalizer(parameters, this::supplied);
    Validated query = validate(node, normalizer, lookup, lookup.currentSchema());
    RelNode rel = convert(query);
    List<String> names = query.validator().columnNames(query.query());
    List<Column> columns = new ArrayList<>(names.size());
    for (int i = 0; i < names.size(); i++) {
      RelDataType type = rel.getRowType().getFieldList().get(i).getType();
      columns.add(new Column(names.get(i), CalciteTypes.toDataType(type)));
    }
    return new AnalyzedQuery(
        rel,
        List.copyOf(columns),
        parameters.types(),
        Collections.unmodifiableSet(used),
        parameters.attributes(),
        List.copyOf(normalizer.hints()),
        parameters.allLifted() && !callsSupplied);
  }

  private Validated validate(
      SqlNode node, Normalizer normalizer, TableLookup tables, String schema) {
    SqlNode copy = normalizer.copy(node);
    columnNames.addAll(normalizer.aliases());
    Schemas schemas = new Schemas(this, tables, schema, normalizer.tables(), normalizer.names());
    HaliteValidator validator = new HaliteValidator(schemas);
    return new Validated(validator, schemas, validator.validate(copy), normalizer.originals());
  }

  private Validated validate(TableLookup.View view, TableLookup tables) {
    SqlNode node = StatementParser.parseQuery(view.sql()).node();
    return validate(node, new Normalizer(parameters.nested()), tables, view.name().schema());
  }

  private RelNode convert(Validated query) {
    return new Converter(this, query, cluster).convert(query.query());
  }

  /** The columns of a table or view that a query turned out to use. */
  RelDataType use(TableLookup.Entry entry, TableLookup.@Nullable Restriction restriction) {
    used.add(entry.name());
    RelDataType row =
        entry instanceof TableLookup.Table table
            ? CalciteTypes.toRowType(table.columns())
            : rowType(view((TableLookup.View) entry));
    if (restriction != null) {
      row =
          CalciteTypes.FACTORY
              .builder()
              .addAll(
                  row.getFieldList().stream()
                      .filter(field -> restriction.shows().test(field.getName()))
                      .toList())
              .build();
    }
    columnNames.addAll(row.getFieldNames());
    return row;
  }

  /** The view's rows, with these of its columns. */
  RelNode expand(TableLookup.View view, List<String> columns) {
    Validated query = view(view);
    RelNode own = within("view " + view.name(), () -> convert(query));
    RelNode rows = lookup.lendsTables(view) ? new LentRows(own) : own;
    if (columns.size() == rows.getRowType().getFieldCount()) {
      return rows;
    }
    List<String> all = rowType(query).getFieldNames();
    return LogicalProject.create(
        rows,
        List.of(),
        columns.stream()
            .map(name -> cluster.getRexBuilder().makeInputRef(rows, all.indexOf(name)))
            .toList(),
        columns,
        Set.of());
  }

  /** These columns of the table's rows that pass a condition, if there is one. */
  RelNode restrict(TableName table, List<String> columns, @Nullable String condition) {
    TableLookup.View query =
        new TableLookup.View(
            table,
            columns.stream().map(Names::quote).collect(joining(", ", "SELECT ", " FROM "))
                + table.toSql()
                + (condition == null ? "" : " WHERE " + condition));
    RelNode rows =
        within("a row filter on " + table, () -> convert(validate(query, lookup.unrestricted())));
    return condition == null ? rows : new FilteredTable(rows);
  }

  /** A row filter is read as a view too. */
  boolean isInView() {
    return enclosures > 0;
  }

  /** Works on SQL that the user did not write. Its names are no hints for the user's own. */
  private <T> T within(String place, Supplier<T> step) {
    List<String> outerNames = List.copyOf(columnNames);
    enclosures++;
    try {
      return explainingFailures(step);
    } catch (HaliteException e) {
      if (e.code() == ErrorCode.LIMIT_EXCEEDED) {
        throw e;
      }
      throw lookup.hidesDefinitions()
          ? ErrorCode.INVALID_DEFINITION.error(
              place + " is no longer valid, or reads what you have not been granted; ask an admin")
          : e.at("in " + place);
    } finally {
      enclosures--;
      columnNames.clear();
      columnNames.addAll(outerNames);
    }
  }

  private Validated view(TableLookup.View view) {
    Validated query = views.get(view.name());
    if (query != null) {
      return query;
    }
    boolean cycle = openViews.contains(view.name());
    openViews.add(view.name());
    if (cycle) {
      throw ErrorCode.INVALID_DEFINITION.error(
          "a view depends on itself: "
              + openViews.stream().map(TableName::toString).collect(joining(" uses ")));
    }
    if (openViews.size() > Limits.NESTING) {
      throw Limits.exceeded("levels of views", Limits.NESTING);
    }
    query = within("view " + view.name(), () -> validate(view, lookup.inside(view)));
    openViews.remove(openViews.size() - 1);
    views.put(view.name(), query);
    return query;
  }

  /** A view's columns, which unlike a result's need distinct names. */
  private static RelDataType rowType(Validated view) {
    return DistinctNames.row(
        view.validator().columnNames(view.query()),
        view.validator().getValidatedNodeType(view.query()));
  }

  /** A function of the connection, which only the statement's own text may call. */
  @Nullable SqlOperator supplied(String name) {
    SqlOperator function =
        enclosures == 0 ? SuppliedFunction.operator(name, functions.get()) : null;
    callsSupplied |= function != null;
    return function;
  }

  /** The number of a recursive WITH item. */
  int recursion(WithItems.Seed seed) {
    return recursions.computeIfAbsent(seed, absent -> recursions.size());
  }

  void noteRandomCall() {
    randomCalls++;
  }

  /** How many have been converted so far, in views too. */
  int randomCalls() {
    return randomCalls;
  }

  void countSelect() {
    if (++selects > Limits.SELECTS) {
      throw Limits.exceeded("SELECTs, once views and WITH items are expanded", Limits.SELECTS);
    }
  }
}
