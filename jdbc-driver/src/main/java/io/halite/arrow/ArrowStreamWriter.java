package io.halite.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.vector.Batch;
import io.halite.session.result.Result;
import io.halite.type.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.ZoneId;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** Batches in Arrow's IPC streaming format. Arrow's own writer would need a JVM flag. */
public final class ArrowStreamWriter implements AutoCloseable {
  private final List<Column> columns;
  private final WriteChannel channel;
  private final BufferAllocator allocator = new RootAllocator();
  private final VectorSchemaRoot root;

  public ArrowStreamWriter(OutputStream out, Result result, ZoneId zone) throws IOException {
    columns = result.columns();
    channel =
        new WriteChannel(Channels.newChannel(out)) {
          @Override
          public void write(ArrowBuf buffer) throws IOException {
            byte[] bytes = new byte[Math.toIntExact(buffer.readableBytes())];
            buffer.getBytes(buffer.readerIndex(), bytes);
            write(bytes);
          }
        };
    Schema schema = ArrowColumns.schema(result, zone);
    MessageSerializer.serialize(channel, schema);
    root = VectorSchemaRoot.create(schema, allocator);
  }

  public void write(Batch batch) throws IOException {
    root.clear();
    for (int i = 0; i < columns.size(); i++) {
      ArrowColumns.copy(batch.column(i), columns.get(i).type(), root.getVector(i));
    }
    root.setRowCount(batch.size());
    try (ArrowRecordBatch records = new VectorUnloader(root).getRecordBatch()) {
      MessageSerializer.serialize(channel, records);
    }
  }

  public void finish() throws IOException {
    startMessage(0);
  }

  /**
   * A stream may end after any batch, so this ends it inside a message, which no reader accepts.
   */
  public void breakOff(String reason) throws IOException {
    byte[] text = reason.getBytes(UTF_8);
    startMessage(text.length + Long.BYTES);
    channel.write(text);
  }

  private void startMessage(int length) throws IOException {
    channel.writeIntLittleEndian(MessageSerializer.IPC_CONTINUATION_TOKEN);
    channel.writeIntLittleEndian(length);
  }

  @Override
  public void close() {
    root.close();
    allocator.close();
  }
}
