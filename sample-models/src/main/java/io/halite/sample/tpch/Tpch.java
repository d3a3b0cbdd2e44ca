package io.halite.sample.tpch;

import io.halite.sample.Resources;
import io.halite.sample.RowWriter;
import io.halite.sample.Sample;
import io.halite.sample.TableFile;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** TPC-H's eight tables and 22 queries, with six million line items per unit of scale. */
public final class Tpch implements Sample {
  private static final int QUERIES = 22;
  private static final int LINE_ITEM_FILES = 4;
  private static final int MEGABYTE = 1 << 20;
  private static final int FULL_TEXT_MEGABYTES = 300;

  @Override
  public String name() {
    return "tpch";
  }

  @Override
  public void generate(Path folder, double scale) {
    Distributions words = Distributions.getDefaultDistributions();
    // Comments are cut from a pool of text that takes seconds to make, so it shrinks with the data.
    int megabytes = (int) Math.ceil(FULL_TEXT_MEGABYTES * Math.min(1, scale));
    TextPool text = new TextPool(megabytes * MEGABYTE, words);
    List<TableFile> files = new ArrayList<>();
    files.add(file(TpchTable.ORDERS, 1, new OrderGenerator(scale, 1, 1, words, text)));
    for (int part = 1; part <= LINE_ITEM_FILES; part++) {
      files.add(
          file(
              TpchTable.LINE_ITEM,
              part,
              new LineItemGenerator(scale, part, LINE_ITEM_FILES, words, text)));
    }
    files.add(file(TpchTable.PART_SUPPLIER, 1, new PartSupplierGenerator(scale, 1, 1, text)));
    files.add(file(TpchTable.PART, 1, new PartGenerator(scale, 1, 1, words, text)));
    files.add(file(TpchTable.CUSTOMER, 1, new CustomerGenerator(scale, 1, 1, words, text)));
    files.add(file(TpchTable.SUPPLIER, 1, new SupplierGenerator(scale, 1, 1, words, text)));
    files.add(file(TpchTable.NATION, 1, new NationGenerator(words, text)));
    files.add(file(TpchTable.REGION, 1, new RegionGenerator(words, text)));
    TableFile.writeAll(folder, files);
  }

  @Override
  public List<String> models() {
    return List.of("pricing", "sales", "stock");
  }

  @Override
  public List<Query> queries() {
    return IntStream.rangeClosed(1, QUERIES)
        .mapToObj(number -> new Query(Integer.toString(number), standardSql(number)))
        .toList();
  }

  /** Trino's text without its own spellings of literals, and with query 15's view as a CTE. */
  private static String standardSql(int number) {
    return Resources.text(Tpch.class, "/io/trino/tpch/queries/q" + number + ".sql")
        .replaceAll("--.*", "")
        .replaceAll("decimal '([0-9.]+)'", "$1")
        .replaceAll("date\\(('[0-9-]+')\\)", "DATE $1")
        .replaceAll("CREATE OR REPLACE VIEW (\\w+) AS([^;]+);", "WITH $1 AS ($2)")
        .replace(";", "")
        .strip();
  }

  private static <E extends TpchEntity> TableFile file(
      TpchTable<E> table, int part, Iterable<E> rows) {
    List<TpchColumn<E>> columns = table.getColumns();
    return new TableFile(
        table.getTableName(),
        Integer.toString(part),
        columns.stream().map(column -> new Column(column.getColumnName(), type(column))).toList(),
        out -> {
          for (E row : rows) {
            for (TpchColumn<E> column : columns) {
              add(out, column, row);
            }
            out.endRow();
          }
        });
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataType.BIGINT;
      case INTEGER -> DataType.INTEGER;
      case DATE -> DataType.DATE;
      case DOUBLE -> DataType.decimal(15, 2);
      case VARCHAR -> DataType.VARCHAR;
    };
  }

  private static <E extends TpchEntity> void add(RowWriter out, TpchColumn<E> column, E row) {
    switch (column.getType().getBase()) {
      case IDENTIFIER -> out.add(column.getIdentifier(row));
      case INTEGER -> out.add(column.getInteger(row));
      case DATE -> out.add(column.getDate(row));
      case DOUBLE -> out.add(Math.round(column.getDouble(row) * 100));
      case VARCHAR -> out.add(column.getString(row));
    }
  }
}
