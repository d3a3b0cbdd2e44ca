package io.halite.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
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
  void aDamagedSnappyPageIsRefused() {
    assertThatThrownBy(() -> snappy(new byte[] {5, 0, 'a', 1, 9}, new byte[5], 5))
        .isInstanceOf(Exception.class);
    assertThatThrownBy(() -> snappy(new byte[] {2, 4, 'a'}, new byte[2], 2))
        .isInstanceOf(Exception.class);
  }
}
