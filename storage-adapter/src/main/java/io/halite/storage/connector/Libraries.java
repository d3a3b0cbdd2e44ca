package io.halite.storage.connector;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.internal.InternalFutures;
import com.google.re2j.Pattern;
import de.siegmar.fastcsv.reader.CsvReader;
import io.airlift.compress.Compressor;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.memory.Memory;
import org.apache.parquet.Preconditions;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.FileMetaData;
import org.brotli.dec.BrotliInputStream;
import org.roaringbitmap.RoaringBitmap;

/** The libraries that another process needs, beside Halite's own classes, to run operators. */
public final class Libraries {
  private Libraries() {}

  /**
   * A class from each jar, under whatever name relocation has given it. Arrow and the native codecs
   * are left to the host, since Spark has them.
   */
  public static List<Class<?>> ofOperators() {
    return List.of(
        JsonInclude.class,
        JsonFactory.class,
        JsonNode.class,
        Caffeine.class,
        ImmutableList.class,
        InternalFutures.class,
        Pattern.class,
        CsvReader.class,
        Compressor.class,
        HllSketch.class,
        Memory.class,
        BlockSplitBloomFilter.class,
        FileMetaData.class,
        Preconditions.class,
        BrotliInputStream.class,
        RoaringBitmap.class);
  }
}
