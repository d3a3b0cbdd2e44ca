package io.halite.storage.parquet;

import io.halite.type.TypeKind;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;

/** The statistics of one file that its writer is known to have got wrong. */
final class WriterFaults {
  private static final Pattern ARROW_BEFORE_12 =
      Pattern.compile("parquet-cpp version|parquet-cpp-arrow version (\\d|10|11)\\.");

  private final FileMetaData metadata;
  private final String writer;
  private final boolean isOldArrow;

  WriterFaults(FileMetaData metadata) {
    this.metadata = metadata;
    writer = String.valueOf(metadata.created_by);
    isOldArrow = ARROW_BEFORE_12.matcher(writer).lookingAt();
  }

  /** Whether the leaf's values were compared as SQL compares them. */
  boolean isOrdered(Field.Leaf leaf) {
    // Early releases of parquet-cpp compared the bytes of a decimal wrongly.
    boolean binaryDecimal = leaf.type().isExact() && leaf.stored().isBytes();
    if (leaf.type().kind() == TypeKind.INTERVAL
        || (binaryDecimal && writer.startsWith("parquet-cpp version"))) {
      return false;
    }
    return !metadata.isSetColumn_orders()
        || (leaf.index() < metadata.column_orders.size()
            && metadata.column_orders.get(leaf.index()).isSet());
  }

  /**
   * Given a column that was a dictionary already, such as a pandas category, these writers missed
   * its NULLs, or took the bounds of only its first part.
   */
  boolean isMismeasured(ColumnMetaData chunk) {
    return ((isOldArrow && chunk.type == Type.BYTE_ARRAY) || writer.startsWith("Arrow2"))
        && chunk.encodings.stream().anyMatch(Footer::isCode);
  }
}
