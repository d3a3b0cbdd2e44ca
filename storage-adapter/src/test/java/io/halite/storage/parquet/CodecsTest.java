package io.halite.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.compress.lzo.LzoCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;

class CodecsTest {
  private static final byte[] ABABABA = {7, 4, 'a', 'b', 0x13, 2, 0, 0, 0};

  private static void snappy(byte[] page, byte[] target, int size) throws IOException {
    Codecs.decompress(CompressionCodec.SNAPPY, new ByteInput(page, 0, page.length), target, size);
  }

  @Test
  void aSnappyPageIsWrittenOnlyIfItHasTheSizeInItsHeader() throws IOException {
    byte[] target = new byte[7];
    assertThatThrownBy(() -> snappy(ABABABA, target, 3)).isInstanceOf(RuntimeException.class);
    assertThat(target).containsOnly(0);
    snappy(ABABABA, target, 7);
    assertThat(target).containsExactly('a', 'b', 'a', 'b', 'a', 'b', 'a');
  }

  @Test
  void lzoComesInHadoopsBlocks() throws IOException {
    byte[] text = "halite ".repeat(100).getBytes(StandardCharsets.US_ASCII);
    byte[] page = new byte[1000];
    int length = new LzoCompressor().compress(text, 0, text.length, page, 8, page.length - 8);
    ByteBuffer.wrap(page).putInt(text.length).putInt(length);
    byte[] target = new byte[text.length];
    Codecs.decompress(
        CompressionCodec.LZO, new ByteInput(page, 0, 8 + length), target, text.length);
    assertThat(target).isEqualTo(text);
  }

  @Test
  void aDamagedSnappyPageIsRefused() {
    assertThatThrownBy(() -> snappy(new byte[] {5, 0, 'a', 1, 9}, new byte[5], 5))
        .isInstanceOf(Exception.class);
    assertThatThrownBy(() -> snappy(new byte[] {2, 4, 'a'}, new byte[2], 2))
        .isInstanceOf(Exception.class);
  }
}
