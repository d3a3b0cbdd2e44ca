package io.halite.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.halite.testing.WithWarehouse;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatabaseMetaDataTest extends WithWarehouse {
  private DatabaseMetaData metadata;

  @BeforeEach
  void declare() throws SQLException {
    warehouse.table("Sales_2025", "SELECT 1.5::DECIMAL(9,2) AS amount, 'x' AS \"Order\"");
    warehouse.run("CREATE SCHEMA mart");
    warehouse.run("CREATE VIEW mart.salesX2025 AS SELECT amount FROM main.sales_2025");
    metadata = connection.getMetaData();
  }

  private static List<String> read(ResultSet rows, String... labels) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (rows) {
      while (rows.next()) {
        List<String> cells = new ArrayList<>();
        for (String label : labels) {
          cells.add(rows.getString(label));
        }
        lines.add(String.join(" ", cells));
      }
    }
    return lines;
  }

  @Test
  void listsATablesBloomIndexes() throws Exception {
    warehouse.run("CREATE INDEX by_order ON sales_2025 USING BLOOM (\"order\")");
    assertThat(
            read(
                metadata.getIndexInfo(null, "main", "sales_2025", false, true),
                "INDEX_NAME",
                "COLUMN_NAME",
                "NON_UNIQUE"))
        .containsExactly("by_order Order true");
    assertThat(read(metadata.getIndexInfo(null, null, "sales_2025", true, true))).isEmpty();
    assertThat(read(metadata.getIndexInfo(null, "mart", "sales_2025", false, true))).isEmpty();
  }

  @Test
  void everyCallAnswers() throws Exception {
    Map<Class<?>, Object> zeros = Map.of(int.class, 0, boolean.class, false);
    for (Method call : DatabaseMetaData.class.getDeclaredMethods()) {
      Object answer =
          call.invoke(metadata, Arrays.stream(call.getParameterTypes()).map(zeros::get).toArray());
      assertThat(answer).as(call.getName()).isNotNull();
      if (answer instanceof ResultSet rows) {
        ResultSetMetaData columns = rows.getMetaData();
        while (rows.next()) {
          for (int i = 1; i <= columns.getColumnCount(); i++) {
            Object value = rows.getObject(i);
            assertThat(
                    value == null
                        || value.getClass().getName().equals(columns.getColumnClassName(i)))
                .isTrue();
          }
        }
        rows.close();
      }
    }
    assertThat(((HaliteConnection) connection).statementMap).isEmpty();
    assertThat(metadata.getDatabaseProductVersion()).matches("\\d+\\.\\d+.*");
  }

  @Test
  void listsByPatternAndType() throws Exception {
    assertThat(read(metadata.getSchemas(), "TABLE_SCHEM")).containsExactly("main", "mart", "sys");
    assertThat(read(metadata.getTableTypes(), "TABLE_TYPE"))
        .containsExactly("SYSTEM TABLE", "TABLE", "VIEW");
    assertThat(
            read(metadata.getTables(null, "ma%", "SALES_2025", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("Sales_2025 TABLE", "salesX2025 VIEW");
    assertThat(read(metadata.getTables("", null, "sales\\_%", null), "TABLE_NAME"))
        .containsExactly("Sales_2025");
    assertThat(read(metadata.getTables(null, null, "%", new String[] {"VIEW"}), "TABLE_SCHEM"))
        .containsExactly("mart");
    assertThat(read(metadata.getTables(null, null, "[.*$", null), "TABLE_NAME")).isEmpty();
    assertThat(
            read(
                metadata.getColumns(null, "mart", "%", "%"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "ORDINAL_POSITION"))
        .containsExactly("amount DECIMAL 9 2 1");
    assertThat(read(metadata.getFunctions(null, null, "date\\_trun_"), "FUNCTION_NAME"))
        .containsExactly("DATE_TRUNC");
  }

  @Test
  void everyListedNameCanBeQueried() throws Exception {
    List<String> columns =
        read(
            metadata.getColumns(null, null, null, null),
            "TABLE_SCHEM",
            "TABLE_NAME",
            "COLUMN_NAME");
    assertThat(columns).hasSizeGreaterThan(30);
    for (String column : columns) {
      Object[] parts = column.split(" ", -1);
      String sql = "SELECT \"%1$s\".\"%2$s\".\"%3$s\" FROM \"%1$s\".\"%2$s\"".formatted(parts);
      assertThat(warehouse.run(sql).types()).hasSize(1);
    }
    for (String type : read(metadata.getTypeInfo(), "TYPE_NAME")) {
      assertThat(firstRow("SELECT CAST(NULL AS " + type + ")").getMetaData().getColumnTypeName(1))
          .isEqualTo(type);
    }
  }

  @Test
  void everyListedEscapeFunctionIsKnown() throws Exception {
    String listed =
        String.join(
            ",",
            metadata.getNumericFunctions(),
            metadata.getStringFunctions(),
            metadata.getTimeDateFunctions());
    for (String name : listed.split(",", -1)) {
      assertThat(Stream.of("", "NULL", "NULL, NULL", "NULL, NULL, NULL", "SQL_TSI_DAY, NULL, NULL"))
          .as(name)
          .anyMatch(arguments -> runs("SELECT {fn " + name + "(" + arguments + ")}"));
    }
  }

  private boolean runs(String sql) {
    return catchThrowable(() -> warehouse.run(sql)) == null;
  }

  @Test
  void aBrokenViewHidesNoOtherColumns() throws Exception {
    warehouse.table("Sales_2025", "SELECT 1 AS other");
    assertThat(read(metadata.getColumns(null, "ma%", null, null), "COLUMN_NAME"))
        .containsExactly("other");
    connection.close();
    assertState("08003", metadata::getSchemas);
  }
}
