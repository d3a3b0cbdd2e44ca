package io.halite.connector;

import com.google.common.base.Splitter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.FileFormatProxy;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.PartitionExpressionProxy;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.FileMetadataExprType;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TSocket;

/** One database in Hive's own metastore server, which runs in this JVM from its first use on. */
final class Metastore {
  enum Format {
    PARQUET("ql.io.parquet.MapredParquetInputFormat", "ql.io.parquet.serde.ParquetHiveSerDe"),
    ORC("ql.io.orc.OrcInputFormat", "ql.io.orc.OrcSerde"),
    AVRO("ql.io.avro.AvroContainerInputFormat", "serde2.avro.AvroSerDe"),
    TEXT(null, "serde2.lazy.LazySimpleSerDe");

    private final String input;
    private final String serde;

    Format(String input, String serde) {
      this.input =
          input == null
              ? "org.apache.hadoop.mapred.TextInputFormat"
              : "org.apache.hadoop.hive." + input;
      this.serde = "org.apache.hadoop.hive." + serde;
    }
  }

  /** The server asks for one as it starts. Hive's own needs all of Hive's query engine. */
  public static final class NoExpressions implements PartitionExpressionProxy {
    @Override
    public String convertExprToFilter(byte[] expression) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean filterPartitionsByExpr(
        List<String> columns,
        List<PrimitiveTypeInfo> types,
        byte[] expression,
        String nullName,
        List<String> names) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileMetadataExprType getMetadataType(String inputFormat) {
      throw new UnsupportedOperationException();
    }

    @Override
    public FileFormatProxy getFileFormatProxy(FileMetadataExprType type) {
      throw new UnsupportedOperationException();
    }

    @Override
    public SearchArgument createSarg(byte[] expression) {
      throw new UnsupportedOperationException();
    }
  }

  private static final String DERBY = "jdbc:derby:memory:metastore;create=true";
  private static final Supplier<Integer> PORT = Store.once(Metastore::start);
  private static final Supplier<ThriftHiveMetastore.Client> CLIENT =
      Store.once(
          () -> {
            TSocket socket = new TSocket("127.0.0.1", PORT.get());
            socket.open();
            return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
          });

  final String database;
  final ThriftHiveMetastore.Client client = CLIENT.get();

  Metastore(String database) throws TException {
    this.database = database;
    client.create_database(new Database(database, "", Store.LOCAL.url(database), Map.of()));
  }

  static String server() {
    return "127.0.0.1:" + PORT.get();
  }

  String address() {
    return "thrift://" + server() + "/" + database;
  }

  /** Columns are written as {@code a int; b array<string>}, and parameters as names and values. */
  void createTable(
      String name,
      String columns,
      String keys,
      Format format,
      String location,
      String... parameters)
      throws TException {
    Table table = new Table();
    table.setDbName(database);
    table.setTableName(name);
    table.setTableType("EXTERNAL_TABLE");
    table.setPartitionKeys(fields(keys));
    table.setSd(storage(fields(columns), format, location));
    table.setParameters(new HashMap<>(Map.of("EXTERNAL", "TRUE")));
    for (int i = 0; i < parameters.length; i += 2) {
      table.putToParameters(parameters[i], parameters[i + 1]);
    }
    client.create_table(table);
  }

  Partition partition(String table, Format format, String location, String... values)
      throws TException {
    StorageDescriptor storage =
        storage(client.get_table(database, table).getSd().getCols(), format, location);
    return new Partition(List.of(values), database, table, 0, 0, storage, new HashMap<>());
  }

  void addPartition(String table, Format format, String location, String... values)
      throws TException {
    client.add_partition(partition(table, format, location, values));
  }

  void alter(String name, Consumer<Table> change) throws TException {
    Table table = client.get_table(database, name);
    change.accept(table);
    client.alter_table(database, name, table);
  }

  /** The server would first load Hive's ORC classes, which come only with its query engine. */
  void makeTransactional(String table) throws SQLException {
    try (Connection derby = DriverManager.getConnection(DERBY);
        PreparedStatement insert =
            derby.prepareStatement(
                "INSERT INTO TABLE_PARAMS (TBL_ID, PARAM_KEY, PARAM_VALUE) SELECT TBL_ID, 'transactional', 'true'"
                    + " FROM TBLS t JOIN DBS d ON t.DB_ID = d.DB_ID WHERE d.NAME = ? AND TBL_NAME = ?")) {
      insert.setString(1, database);
      insert.setString(2, table);
      insert.executeUpdate();
    }
  }

  static List<FieldSchema> fields(String columns) {
    List<FieldSchema> fields = new ArrayList<>();
    for (String column : Splitter.on(';').trimResults().omitEmptyStrings().split(columns)) {
      int space = column.indexOf(' ');
      fields.add(new FieldSchema(column.substring(0, space), column.substring(space + 1), ""));
    }
    return fields;
  }

  private static StorageDescriptor storage(
      List<FieldSchema> columns, Format format, String location) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(columns);
    storage.setLocation(location);
    storage.setInputFormat(format.input);
    storage.setSerdeInfo(new SerDeInfo("", format.serde, Map.of("serialization.format", "1")));
    return storage;
  }

  /** Its own main method would listen on every interface. */
  private static int start() throws Exception {
    System.setProperty(
        "derby.stream.error.file", Store.SCRATCH.get().resolve("derby.log").toString());
    // The server keeps the settings that it first reads, and those name the port of S3.
    Store.S3.url("");
    HiveConf settings = new HiveConf();
    Map.of(
            "javax.jdo.option.ConnectionURL", DERBY,
            "datanucleus.schema.autoCreateAll", "true",
            "datanucleus.connectionPoolingType", "NONE",
            "hive.metastore.schema.verification", "false",
            "hive.metastore.disallow.incompatible.col.type.changes", "false",
            "hive.stats.autogather", "false",
            "hive.warehouse.subdir.inherit.perms", "false",
            "hive.metastore.expression.proxy", NoExpressions.class.getName(),
            "hive.metastore.warehouse.dir", Store.LOCAL.url("hive"))
        .forEach(settings::set);
    ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    TThreadPoolServer server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(socket))
                .processor(
                    new ThriftHiveMetastore.Processor<>(
                        new HiveMetaStore.HMSHandler("test", settings))));
    Thread serving = new Thread(server::serve, "metastore");
    serving.setDaemon(true);
    serving.start();
    return socket.getLocalPort();
  }
}
