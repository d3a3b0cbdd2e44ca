package io.halite.sql;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.halite.error.HaliteException;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import io.halite.sql.text.LiteralLifter;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;

/** A few tables with awkward names, and ways to look at what a query over them means. */
public final class Shop implements TableLookup {
  /** Declarations that DuckDB reads too. */
  static final List<String> TABLES =
      List.of(
          "sales (id INT, Region TEXT, qty INT, amt DECIMAL(19,2), date TIMESTAMP, day DATE,"
              + " year BIGINT, value DOUBLE, weight FLOAT, count SMALLINT,"
              + " timestamp TIMESTAMPTZ, paid BOOLEAN)",
          "customer (id BIGINT, tier VARCHAR(3))",
          "crm.visit (id BIGINT, pages INT)");

  private final Map<TableName, Entry> entries = new HashMap<>();

  public Shop() {
    for (String table : TABLES) {
      var create =
          (Statement.CreateTable)
              StatementParser.parse(
                  "CREATE EXTERNAL TABLE " + table + " STORED AS CSV LOCATION 'x'");
      entries.put(create.name(), new Table(create.name(), create.columns()));
    }
  }

  public Shop withView(String definition) {
    var create = (Statement.CreateView) StatementParser.parse("CREATE VIEW " + definition);
    entries.put(create.name(), new View(create.name(), create.sql()));
    return this;
  }

  @Override
  public Entry find(TableName name) {
    return entries.get(name);
  }

  @Override
  public Collection<TableName> names() {
    return entries.keySet();
  }

  public AnalyzedQuery analyze(String sql) {
    return new QueryAnalyzer(this).analyze(sql);
  }

  public AnalyzedQuery analyzeLifted(String sql) {
    return new QueryAnalyzer(this)
        .analyze(StatementParser.parseQuery(sql), LiteralLifter.lift(sql), List.of());
  }

  String plan(String sql) {
    return RelOptUtil.toString(analyze(sql).rel());
  }

  /** The SQLSTATE and the message. */
  String failure(String sql) {
    HaliteException error = catchThrowableOfType(HaliteException.class, () -> analyze(sql));
    return error == null ? "no error" : error.code().sqlState() + " " + error.getMessage();
  }
}
