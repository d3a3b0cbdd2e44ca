package io.halite.sample.tpcds;

import io.halite.sample.Resources;
import io.halite.sample.RowWriter;
import io.halite.sample.Sample;
import io.halite.sample.TableFile;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** TPC-DS's 24 tables and 99 queries, with about three million store sales per unit of scale. */
public final class Tpcds implements Sample {
  private static final int TEMPLATES = 99;

  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public void generate(Path folder, double scale) {
    Session session = Session.getDefaultSession().withScale(scale);
    TableFile.writeAll(
        folder,
        Table.getBaseTables().stream()
            .filter(table -> table != Table.DBGEN_VERSION)
            .sorted(Comparator.comparingLong(table -> -session.getScaling().getRowCount(table)))
            .map(table -> file(table, session.withTable(table)))
            .toList());
  }

  @Override
  public List<String> models() {
    return List.of("store_sales");
  }

  /** Four templates hold two statements, which are named as 14a and 14b are. */
  @Override
  public List<Query> queries() {
    List<Query> queries = new ArrayList<>();
    Distributions distributions = new Distributions();
    for (int number = 1; number <= TEMPLATES; number++) {
      String template = Resources.text(Tpcds.class, "/query_templates/query" + number + ".tpl");
      List<String> statements = new Template(distributions, new Random(number)).expand(template);
      for (int i = 0; i < statements.size(); i++) {
        String suffix = statements.size() == 1 ? "" : Character.toString('a' + i);
        queries.add(new Query(number + suffix, respell(statements.get(i))));
      }
    }
    return queries;
  }

  /**
   * Puts right what DuckDB refuses, and guards query 90's divisor, which is zero at small scales:
   * that is an error in Halite but not in DuckDB. Both engines are given the same text.
   */
  private static String respell(String sql) {
    return sql.replaceAll("(?i)([+-])\\s*(\\d+)\\s+days\\b", "$1 INTERVAL '$2' DAY")
        .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
        .replace("t_s_secyear.c_", "t_s_secyear.customer_")
        .replace("/cast(pmc as", "/cast(NULLIF(pmc, 0) as")
        .replace(") at,", ") \"at\",");
  }

  private static TableFile file(Table table, Session session) {
    List<Column> columns =
        Arrays.stream(table.getColumns())
            .map(column -> new Column(sqlName(column), type(column.getType())))
            .toList();
    return new TableFile(sqlName(table), columns, out -> write(table, session, out));
  }

  /** The generator's own {@code getName} depends on the default locale. */
  private static String sqlName(Object constant) {
    return constant.toString().toLowerCase(Locale.ROOT);
  }

  private static void write(Table table, Session session, RowWriter out) {
    for (List<List<String>> rowAndChildren : Results.constructResults(table, session)) {
      rowAndChildren.get(0).forEach(out::parse);
      out.endRow();
    }
  }

  private static DataType type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> DataType.BIGINT;
      case INTEGER -> DataType.INTEGER;
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case DECIMAL ->
          DataType.decimal(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case CHAR, VARCHAR -> DataType.VARCHAR;
    };
  }
}
