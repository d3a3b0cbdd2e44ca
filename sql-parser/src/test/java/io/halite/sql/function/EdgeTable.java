package io.halite.sql.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextForms;
import io.halite.sql.TableLookup;
import io.halite.sql.type.CalciteTypes;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/** A table named {@code edges} whose columns each have their own list of awkward values. */
final class EdgeTable {
  static final ZoneId ZONE = ZoneId.of("America/New_York");

  record Edges(Column column, List<String> texts) {
    Object value(int position) {
      return texts.get(position) == null
          ? null
          : TextForms.parse(texts.get(position), column.type());
    }
  }

  static final List<Edges> COLUMNS = lines("columns.txt").stream().map(EdgeTable::parse).toList();

  private EdgeTable() {}

  static List<String> lines(String resource) {
    try {
      return Resources.readLines(Resources.getResource(EdgeTable.class, resource), UTF_8).stream()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Edges parse(String line) {
    String[] parts = line.split("\\|", -1);
    String[] declaration = parts[0].split(" ", 2);
    DataType type =
        analyzer(List.of())
            .analyze("SELECT CAST(NULL AS " + declaration[1] + ")")
            .columns()
            .get(0)
            .type();
    parts[parts.length - 1] = null;
    return new Edges(
        new Column(declaration[0], type), Arrays.asList(parts).subList(1, parts.length));
  }

  private static QueryAnalyzer analyzer(List<Column> columns) {
    TableName table = TableName.of("edges");
    return new QueryAnalyzer(
        new TableLookup() {
          @Override
          public Entry find(TableName name) {
            return name.equals(table) ? new Table(table, columns) : null;
          }

          @Override
          public Collection<TableName> names() {
            return List.of(table);
          }
        });
  }

  static RelNode analyze(String expression) {
    return analyzer(COLUMNS.stream().map(Edges::column).toList())
        .analyze("SELECT " + expression + " FROM edges")
        .rel();
  }

  /** A translator over the columns that a node yields. */
  static RexTranslator over(RelNode input) {
    List<Column> columns = CalciteTypes.toColumns(input.getRowType());
    return new RexTranslator(ZONE, field -> Exprs.column(field, columns.get(field).type()));
  }

  static Expr translate(String expression) {
    Project project = (Project) analyze(expression);
    return over(project.getInput()).translate(project.getProjects().get(0));
  }

  /** DuckDB, with a table {@code of_x} of each column {@code x} and its values' positions. */
  static Connection duckDb() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = '" + ZONE + "'; SET threads = 1");
    }
    for (Edges edges : COLUMNS) {
      String name = edges.column.name();
      List<String> rows = new ArrayList<>();
      edges.texts.forEach(text -> rows.add("(" + rows.size() + ", CAST(? AS VARCHAR))"));
      String sql =
          "CREATE TABLE of_%s AS SELECT place AS %s_place, CAST(written AS %s) AS \"%s\" FROM (VALUES %s) v(place, written)"
              .formatted(name, name, edges.column.type(), name, String.join(", ", rows));
      try (PreparedStatement create = connection.prepareStatement(sql)) {
        for (int i = 0; i < rows.size(); i++) {
          create.setString(i + 1, edges.texts.get(i));
        }
        create.execute();
      }
    }
    return connection;
  }

  /** The FROM clause that gives every combination of some columns' values. */
  static String crossJoin(int[] columns) {
    List<String> tables = new ArrayList<>(List.of("(SELECT 1) one"));
    Arrays.stream(columns).forEach(column -> tables.add("of_" + COLUMNS.get(column).column.name()));
    return String.join(", ", tables);
  }

  /** Whether two values' texts agree, floating-point ones to twelve digits. */
  static boolean agree(String ours, String theirs, DataType type) {
    if (ours == null || theirs == null || !type.isFloating()) {
      return ours == null ? theirs == null : ours.equals(theirs);
    }
    double left = (Double) TextForms.parse(ours, type);
    double right = (Double) TextForms.parse(theirs, type);
    return Double.compare(left, right) == 0
        || Math.abs(left - right) <= 1e-12 * Math.min(Math.abs(left), Math.abs(right));
  }
}
