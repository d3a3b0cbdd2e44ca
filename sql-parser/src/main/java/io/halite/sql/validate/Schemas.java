package io.halite.sql.validate;

import io.halite.sql.TableLookup;
import io.halite.sql.parser.PostgresForms;
import io.halite.sql.type.CalciteTypes;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionConfigImpl;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/** The tables that one query names, as Calcite looks them up. */
final class Schemas extends CalciteCatalogReader {
  private static final CalciteConnectionConfig CONFIG =
      new CalciteConnectionConfigImpl(new Properties());

  private final Analysis analysis;
  private final boolean isForRowFilter;

  /**
   * A name with no schema is sought in the home schema, which is a view's own, then in main, and
   * then in pg_catalog.
   */
  Schemas(
      Analysis analysis,
      TableLookup lookup,
      String home,
      List<SqlIdentifier> names,
      List<SqlIdentifier> mentioned) {
    super(
        CalciteSchema.createRootSchema(false, false),
        SqlNameMatchers.withCaseSensitive(false),
        List.of(
            List.of(home),
            List.of(TableName.DEFAULT_SCHEMA),
            List.of(PostgresForms.CATALOG),
            List.of()),
        CalciteTypes.FACTORY,
        CONFIG);
    // Calcite would seek a table in the root schema if its own schema were missing.
    schema(home);
    schema(TableName.DEFAULT_SCHEMA);
    schema(PostgresForms.CATALOG);
    this.analysis = analysis;
    isForRowFilter = lookup.isForRowFilter();
    List<TableLookup.Entry> entries = new ArrayList<>();
    for (SqlIdentifier name : names) {
      String table = name.names.get(name.names.size() - 1);
      TableLookup.Entry entry =
          lookup.find(new TableName(name.isSimple() ? home : name.names.get(0), table));
      if (entry == null && name.isSimple()) {
        entry = lookup.find(TableName.of(table));
      }
      if (entry == null && name.isSimple()) {
        entry = lookup.find(new TableName(PostgresForms.CATALOG, table));
      }
      if (entry == null && !name.isSimple()) {
        // So that the error names the table, and not just its schema.
        schema(name.names.get(0));
      } else if (entry != null) {
        entries.add(entry);
      }
    }
    for (TableLookup.Entry entry : entries) {
      Named table =
          new Named(
              analysis,
              HiddenColumns.reveal(entry, entries, mentioned),
              lookup.restriction(entry.name()));
      schema(entry.name().schema()).add(entry.name().name(), table);
    }
  }

  boolean isForRowFilter() {
    return isForRowFilter;
  }

  @Nullable SqlOperator supplied(String function) {
    return analysis.supplied(function);
  }

  private CalciteSchema schema(String name) {
    CalciteSchema schema = rootSchema.getSubSchema(name, false);
    return schema != null ? schema : rootSchema.add(name, new AbstractSchema());
  }

  private static final class Named extends AbstractTable implements TranslatableTable {
    private final Analysis analysis;
    private final TableLookup.Entry entry;
    private final TableLookup.@Nullable Restriction restriction;
    private @Nullable RelDataType rowType;

    Named(
        Analysis analysis, TableLookup.Entry entry, TableLookup.@Nullable Restriction restriction) {
      this.restriction = restriction;
      this.analysis = analysis;
      this.entry = entry;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
      if (rowType == null) {
        rowType = analysis.use(entry, restriction);
      }
      return rowType;
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
      List<String> columns = table.getRowType().getFieldNames();
      if (entry instanceof TableLookup.View view) {
        return analysis.expand(view, columns);
      }
      return restriction == null
          ? LogicalTableScan.create(context.getCluster(), table, List.of())
          : analysis.restrict(entry.name(), columns, restriction.condition());
    }

    @Override
    public <C> @Nullable C unwrap(Class<C> type) {
      return type.isInstance(entry) ? type.cast(entry) : super.unwrap(type);
    }
  }
}
