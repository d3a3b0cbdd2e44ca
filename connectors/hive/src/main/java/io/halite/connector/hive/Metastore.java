package io.halite.connector.hive;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/** One metastore, through calls that every server from Hive 2.3 on has. Threads share it. */
final class Metastore implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int REPLY_MILLIS = 20_000;

  /** As Hive's own client asks for them, so that no reply passes a server's limit. */
  private static final int PARTITIONS_PER_CALL = 300;

  private static final short NO_LIMIT = -1;

  private interface Call<T> {
    T make(Client client) throws TException;
  }

  private final HiveAddress address;
  private final BlockingQueue<Client> idle = new ArrayBlockingQueue<>(8);

  Metastore(HiveAddress address) {
    this.address = address;
  }

  List<String> databases() {
    return call(Client::get_all_databases);
  }

  List<String> tables(String database) {
    return call(client -> client.get_all_tables(database));
  }

  Optional<Table> table(String database, String name) {
    return call(
        client -> {
          try {
            return Optional.of(
                client.get_table_req(new GetTableRequest(database, name)).getTable());
          } catch (NoSuchObjectException absent) {
            return Optional.empty();
          }
        });
  }

  List<Partition> partitions(Table table) {
    String database = table.getDbName();
    String name = table.getTableName();
    List<String> names = call(client -> client.get_partition_names(database, name, NO_LIMIT));
    List<Partition> all = new ArrayList<>();
    for (List<String> some : Lists.partition(names, PARTITIONS_PER_CALL)) {
      all.addAll(call(client -> client.get_partitions_by_names(database, name, some)));
    }
    return all;
  }

  @Override
  public void close() {
    for (Client client = idle.poll(); client != null; client = idle.poll()) {
      close(client);
    }
  }

  private <T> T call(Call<T> call) {
    try {
      Client waiting = idle.poll();
      if (waiting != null) {
        try {
          return make(call, waiting);
        } catch (TTransportException e) {
          // A restart or a firewall may have closed it while it was idle, and the others too.
          close();
          if (e.getCause() instanceof SocketTimeoutException) {
            throw e;
          }
        }
      }
      return make(call, connect());
    } catch (MetaException | NoSuchObjectException e) {
      throw ErrorCode.IO_ERROR.error(
          "the Hive metastore at " + address.metastore() + " answered: " + e.getMessage(), e);
    } catch (TException e) {
      throw unavailable(e);
    }
  }

  private <T> T make(Call<T> call, Client client) throws TException {
    boolean kept = false;
    try {
      T result = call.make(client);
      kept = idle.offer(client);
      return result;
    } finally {
      if (!kept) {
        close(client);
      }
    }
  }

  private Client connect() throws TTransportException {
    IOException failure = null;
    for (HostAndPort server : address.servers()) {
      Socket socket = new Socket();
      try {
        socket.connect(new InetSocketAddress(server.getHost(), server.getPort()), CONNECT_MILLIS);
        TSocket transport = new TSocket(socket);
        transport.setSocketTimeout(REPLY_MILLIS);
        return new Client(new TBinaryProtocol(transport));
      } catch (IOException e) {
        failure = e; // A socket that fails to connect closes itself.
      }
    }
    throw new TTransportException(failure);
  }

  private HaliteException unavailable(TException failure) {
    Throwable root = Throwables.getRootCause(failure);
    String reason =
        root instanceof IOException
            ? root.getClass().getSimpleName() + ": " + root.getMessage()
            : "it did not answer as a metastore does over plain Thrift, with no SASL or TLS";
    return ErrorCode.SOURCE_UNAVAILABLE.error(
        "cannot reach the Hive metastore at " + address.metastore() + ": " + reason, failure);
  }

  private static void close(Client client) {
    client.getInputProtocol().getTransport().close();
  }
}
