package io.halite.connector.orc;

import io.halite.error.ErrorCode;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Conversions;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.orc.impl.OrcTail;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/**
 * What a scan needs of a file's metadata.
 *
 * @param tail spares the library from reading it again for each stripe, if there is any
 * @param leavesWithValues of each scalar, depth first, whether it is ever not NULL
 */
record OrcFooter(
    @Nullable OrcTail tail,
    TypeDescription schema,
    ColumnNames names,
    List<Stripe> stripes,
    List<Boolean> leavesWithValues) {
  private static final Bounds ALL_NULL = new Bounds(null, null, true, false);

  /** {@code bounds} has one for each of the file's columns, in its own type. */
  record Stripe(long firstRow, long rows, long offset, long length, List<Bounds> bounds) {}

  static OrcFooter read(RangedFile file) {
    try (Reader reader = OrcInput.reader(file, null, null)) {
      TypeDescription schema = reader.getSchema();
      refuseUnreadable(reader);
      // Earlier writers got the bounds of a stripe's text wrong.
      List<StripeStatistics> statistics =
          file.size() > 0 && reader.getWriterVersion().includes(WriterVersion.HIVE_8732)
              ? reader.getStripeStatistics()
              : List.of();
      List<Stripe> stripes = new ArrayList<>();
      long firstRow = 0;
      for (StripeInformation stripe : reader.getStripes()) {
        ColumnStatistics[] known =
            statistics.size() == reader.getStripes().size()
                ? statistics.get(stripes.size()).getColumnStatistics()
                : new ColumnStatistics[0];
        List<Bounds> bounds =
            schema.getChildren().stream()
                .map(
                    type ->
                        type.getId() < known.length
                            ? bounds(type, known[type.getId()])
                            : Bounds.UNKNOWN)
                .toList();
        stripes.add(
            new Stripe(
                firstRow,
                stripe.getNumberOfRows(),
                stripe.getOffset(),
                stripe.getLength(),
                bounds));
        firstRow += stripe.getNumberOfRows();
      }
      List<Boolean> valued = new ArrayList<>();
      addLeaves(schema, reader.getStatistics(), valued);
      return new OrcFooter(
          stripes.isEmpty()
              ? null
              : new OrcTail(reader.getFileTail(), reader.getSerializedFileFooter()),
          schema,
          new ColumnNames(schema.getFieldNames()),
          stripes,
          valued);
    } catch (IOException | RuntimeException e) {
      throw OrcInput.failure(file.path(), e);
    }
  }

  int weight() {
    return (stripes.size() + 2) * (schema.getMaximumId() + 1);
  }

  /** The file's own type for one of a table's columns; null if it lacks that. */
  @Nullable TypeDescription typeOf(Column column) {
    int position = names.indexOf(column.name());
    return position < 0 ? null : schema.getChildren().get(position);
  }

  /** In the table's type. */
  Bounds bounds(Stripe stripe, Column column) {
    int position = names.indexOf(column.name());
    if (position < 0) {
      return ALL_NULL;
    }
    Bounds stored = stripe.bounds.get(position);
    return stored.equals(Bounds.UNKNOWN)
            || Conversions.keepsValues(
                OrcTypes.toHalite(schema.getChildren().get(position)), column.type())
        ? stored
        : new Bounds(null, null, stored.mayHaveNull(), stored.mayHaveValue());
  }

  private static void refuseUnreadable(Reader reader) {
    TypeDescription schema = reader.getSchema();
    if (schema.getCategory() != Category.STRUCT) {
      throw ErrorCode.NOT_SUPPORTED.error("its rows are not structs, so it has no columns");
    }
    if (SchemaEvolution.checkAcidSchema(schema)) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "it belongs to a transactional Hive table, whose files may hold deleted rows");
    }
    if (reader.getEncryptionVariants().length > 0) {
      throw ErrorCode.NOT_SUPPORTED.error("encrypted ORC files cannot be read");
    }
  }

  /** Writers have had faults in the bounds of every other type, and CHAR's are of padded text. */
  private static Bounds bounds(TypeDescription type, ColumnStatistics statistics) {
    if (!type.getCategory().isPrimitive()) {
      return Bounds.UNKNOWN;
    }
    // Some writers count no values at all.
    if (statistics.getNumberOfValues() == 0) {
      return Bounds.UNKNOWN;
    }
    boolean nulls = statistics.hasNull();
    if (statistics instanceof IntegerColumnStatistics whole
        && whole.getMinimum() <= whole.getMaximum()) {
      return new Bounds(whole.getMinimum(), whole.getMaximum(), nulls, true);
    }
    if (statistics instanceof DateColumnStatistics days
        && days.getMinimumDayOfEpoch() <= days.getMaximumDayOfEpoch()) {
      return new Bounds(days.getMinimumDayOfEpoch(), days.getMaximumDayOfEpoch(), nulls, true);
    }
    if (statistics instanceof StringColumnStatistics text
        && type.getCategory() == Category.STRING) {
      return new Bounds(text.getLowerBound(), text.getUpperBound(), nulls, true);
    }
    return new Bounds(null, null, nulls, true);
  }

  private static void addLeaves(
      TypeDescription type, ColumnStatistics[] statistics, List<Boolean> valued) {
    if (type.getCategory().isPrimitive()) {
      valued.add(
          type.getId() >= statistics.length || statistics[type.getId()].getNumberOfValues() > 0);
    } else {
      type.getChildren().forEach(child -> addLeaves(child, statistics, valued));
    }
  }
}
