package io.halite.sample.foodmart;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Splitter;
import io.halite.sample.Resources;
import io.halite.sample.Sample;
import io.halite.sample.TableFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The FoodMart tables, which have one size at every scale, and Mondrian's 6,761 queries. */
public final class FoodMart implements Sample {
  private static final String TABLES =
      """
      sales_fact_1998 sales_fact_1997 sales_fact_dec_1998 inventory_fact_1997 inventory_fact_1998
      expense_fact salary account category currency customer days department employee
      employee_closure position product product_class promotion region reserve_employee store
      store_ragged time_by_day warehouse warehouse_class agg_c_10_sales_fact_1997
      agg_c_14_sales_fact_1997 agg_c_special_sales_fact_1997 agg_g_ms_pcat_sales_fact_1997
      agg_l_03_sales_fact_1997 agg_l_04_sales_fact_1997 agg_l_05_sales_fact_1997
      agg_lc_06_sales_fact_1997 agg_lc_100_sales_fact_1997 agg_ll_01_sales_fact_1997
      agg_pl_01_sales_fact_1997
      """;

  @JsonIgnoreProperties({"columns", "rows"})
  private record Logged(String id, String sql) {}

  private record Log(List<Logged> queries) {}

  @Override
  public String name() {
    return "foodmart";
  }

  @Override
  public void generate(Path folder, double scale) {
    TableFile.writeAll(
        folder,
        Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(TABLES).parallelStream()
            .map(JsonTable::read)
            .toList());
  }

  @Override
  public List<String> models() {
    return List.of("sales", "shoppers", "inventory", "payroll", "payroll_by_manager");
  }

  @Override
  public List<Query> queries() {
    JsonMapper json =
        JsonMapper.builder().enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS).build();
    try (InputStream stream = Resources.open(FoodMart.class, "/queries.json")) {
      return json.readValue(stream, Log.class).queries.stream()
          .map(query -> new Query(query.id, query.sql))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
