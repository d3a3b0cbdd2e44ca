package io.halite.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixture's scans sift some chunks and read the others. */
class SiftingTest extends StorageFixture {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message m { optional binary text (STRING); required int32 number; }");

  /** With the smaller limit, the writer falls back to plain pages midway. */
  @ParameterizedTest
  @ValueSource(ints = {1 << 20, 40_000})
  void aLargeDictionaryOfTextServesManySmallPages(int dictionaryBytes) throws IOException {
    Random random = new Random(1);
    List<Group> groups = new ArrayList<>();
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < 9000; row++) {
      int number = random.nextInt(1 + row / 4);
      boolean isNull = row / 500 == 3 || random.nextInt(20) == 0;
      String text = isNull ? null : "/a/rather/long/path/" + number + (number == 9 ? "é" : "");
      Group group = new SimpleGroup(SCHEMA).append("number", number);
      groups.add(isNull ? group : group.append("text", text));
      rows.add(Arrays.asList(text, (long) number));
    }
    ParquetJava.write(
        folder.resolve("t.parquet"),
        SCHEMA,
        groups,
        ParquetProperties.builder()
            .withPageRowCountLimit(200)
            .withDictionaryPageSize(dictionaryBytes)
            .build());
    assertReads(parquetTable("t.parquet"), rows);
  }
}
