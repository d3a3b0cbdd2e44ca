package io.halite.storage.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.parquet.format.InterningProtocol;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Decodes footers and headers. A damaged length cannot ask for more than the input could hold. */
final class Thrift {
  private Thrift() {}

  /** Fills the empty structure, and leaves the input after it. */
  static <T extends TBase<?, ?>> T read(T structure, ByteArrayInputStream input)
      throws IOException {
    int limit = input.available();
    try {
      structure.read(
          new InterningProtocol(new TCompactProtocol(new TIOStreamTransport(input), limit, limit)));
      return structure;
    } catch (TException e) {
      throw new IOException(e);
    }
  }
}
