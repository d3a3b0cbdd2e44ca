package io.halite.connector.orc;

import com.google.protobuf.Message;
import io.halite.storage.lake.FormatConnector;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.TableFormat;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.HadoopShims;

/** {@code STORED AS ORC}. */
public final class OrcConnector implements FormatConnector {
  @Override
  public String name() {
    return "orc";
  }

  @Override
  public TableFormat open(SourceFiles files) {
    return new OrcFormat(files);
  }

  @Override
  public List<Class<?>> libraries() {
    return List.of(
        OrcFile.class, OrcProto.class, HadoopShims.class, VectorizedRowBatch.class, Message.class);
  }
}
