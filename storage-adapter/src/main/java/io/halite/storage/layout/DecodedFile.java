package io.halite.storage.layout;

import com.google.common.collect.Interner;
import io.halite.catalog.ReferenceCount;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.segment.DataFile;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** A layout file in memory. Its columns may be read only while a reference to it is held. */
final class DecodedFile {
  private final StoredColumn[] columns;

  /** The row after the last of each row group. */
  private final int[] rowGroupEnds;

  private final ReferenceCount references = new ReferenceCount();

  private DecodedFile(StoredColumn[] columns, int[] rowGroupEnds) {
    this.columns = columns;
    this.rowGroupEnds = rowGroupEnds;
  }

  /** Whether the column is kept as codes that can be searched. Codes would lose a zero's sign. */
  static boolean isSearchable(LayoutShape shape, int column) {
    return column < shape.dimensions() && !shape.types().get(column).isFloating();
  }

  /** The result has one reference. */
  static DecodedFile load(
      IndexFiles files,
      DataFile file,
      LayoutShape shape,
      BufferAllocator allocator,
      Interner<SortedDictionary> dictionaries) {
    List<StoredColumn> columns = new ArrayList<>();
    try {
      return files.read(
          file,
          shape.types().size(),
          reader -> {
            int[] ends = reader.rowGroupSizes();
            for (int i = 1; i < ends.length; i++) {
              ends[i] += ends[i - 1];
            }
            int rows = Math.toIntExact(file.rows());
            for (int i = 0; i < reader.columnCount(); i++) {
              List<Vector> pieces = new ArrayList<>();
              reader.read(i, pieces::add);
              columns.add(store(shape, i, pieces, rows, allocator, dictionaries));
            }
            DecodedFile decoded = new DecodedFile(columns.toArray(StoredColumn[]::new), ends);
            columns.clear();
            return decoded;
          });
    } finally {
      columns.forEach(StoredColumn::close);
    }
  }

  private static StoredColumn store(
      LayoutShape shape,
      int column,
      List<Vector> pieces,
      int rows,
      BufferAllocator allocator,
      Interner<SortedDictionary> dictionaries) {
    DataType type = shape.types().get(column);
    if (!isSearchable(shape, column)) {
      VectorBuilder builder = new VectorBuilder(type, rows);
      pieces.forEach(builder::addAll);
      Vector values = builder.build();
      if (type.isNested()) {
        return new NestedColumn(values);
      }
      if (!(values instanceof ObjectVector)) {
        return new NumberColumn(values, allocator);
      }
    }
    return CodedColumn.of(type, pieces, rows, allocator, dictionaries);
  }

  StoredColumn column(int index) {
    return columns[index];
  }

  /** One that {@link #isSearchable}. */
  CodedColumn coded(int index) {
    return (CodedColumn) columns[index];
  }

  int rows() {
    return rowGroupEnds[rowGroupEnds.length - 1];
  }

  int[] rowGroupEnds() {
    return rowGroupEnds;
  }

  long bytes() {
    return Arrays.stream(columns).mapToLong(StoredColumn::bytes).sum();
  }

  long heapBytes() {
    return Arrays.stream(columns).mapToLong(StoredColumn::heapBytes).sum();
  }

  /** Takes a reference, unless the file has been freed. */
  boolean retain() {
    return references.retain();
  }

  void release() {
    if (references.release()) {
      for (StoredColumn column : columns) {
        column.close();
      }
    }
  }
}
