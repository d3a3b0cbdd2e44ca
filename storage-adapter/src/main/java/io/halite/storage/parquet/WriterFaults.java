package io.halite.storage.parquet;

import io.halite.storage.parquet.ColumnType.Form;
import io.halite.type.TypeKind;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;

/**
 * How far one file's writer is trusted. Small libraries have miscounted NULLs, misordered text and
 * hashed values in their own way, so a writer that is not listed is believed only on the bounds of
 * signed whole numbers.
 */
final class WriterFaults {
  private static final Pattern LISTED =
      Pattern.compile(
          "halite|parquet-mr|parquet-cpp|impala|DuckDB version|Polars|fastparquet|datafusion"
              + "|parquet-rs version ([2-9]\\d|\\d{3,})\\.");

  private static final Pattern ARROW_BEFORE_12 =
      Pattern.compile("parquet-cpp version|parquet-cpp-arrow version (\\d|10|11)\\.");

  private final FileMetaData metadata;
  private final String writer;
  private final boolean isListed;
  private final boolean isOldArrow;
  private final boolean isPolars;

  WriterFaults(FileMetaData metadata) {
    this.metadata = metadata;
    writer = String.valueOf(metadata.created_by);
    isListed = LISTED.matcher(writer).lookingAt();
    isOldArrow = ARROW_BEFORE_12.matcher(writer).lookingAt();
    isPolars = writer.startsWith("Polars");
  }

  Trust trust(Field.Leaf leaf, ColumnMetaData chunk) {
    boolean dictionary = chunk.encodings.stream().anyMatch(Footer::isCode);
    // Given a dictionary, such as a pandas category, these missed its NULLs or some of its values.
    if (dictionary
        && ((isOldArrow && chunk.type == Type.BYTE_ARRAY) || writer.startsWith("Arrow2"))) {
      return new Trust(false, false, isListed);
    }
    // fastparquet orders a category by its codes, and Polars counts its NULLs once for each page.
    boolean byCodes = dictionary && writer.startsWith("fastparquet");
    return new Trust(
        !byCodes && hasKnownOrder(leaf) && comparesAsSql(leaf.stored()),
        isListed && !(dictionary && isPolars),
        isListed);
  }

  private boolean hasKnownOrder(Field.Leaf leaf) {
    return !metadata.isSetColumn_orders()
        || (leaf.index() < metadata.column_orders.size()
            && metadata.column_orders.get(leaf.index()).isSet());
  }

  /** Polars merges its pages' bounds by the stored type, and passes over a page that has a NaN. */
  private boolean comparesAsSql(ColumnType column) {
    if (column.type().kind() == TypeKind.INTERVAL) {
      return false;
    }
    boolean decimal = column.form() == Form.DECIMAL || column.form() == Form.HUGE_DECIMAL;
    boolean careful = isListed && !isPolars;
    return switch (column.physical()) {
      case BOOLEAN, INT32, INT64 -> careful || column.form() != Form.UNSIGNED;
      case FLOAT, DOUBLE -> careful;
      case FIXED_LEN_BYTE_ARRAY ->
          careful && !(decimal && writer.startsWith("parquet-cpp version"));
      case BYTE_ARRAY -> isListed && !decimal;
      case INT96 -> false;
    };
  }
}
