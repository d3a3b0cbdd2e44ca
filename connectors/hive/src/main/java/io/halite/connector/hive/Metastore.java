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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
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

  /** As Hive's own client asks for them, so that no reply passes a server's limit. */
  private static final int PARTITIONS_PER_CALL = 300;

  private static final short NO_LIMIT = -1;

  private interface Call<T> {
    T make(Client client) throws TException;
  }

  private record Connection(HostAndPort server, Client client) {
    void close() {
      client.getInputProtocol().getTransport().close();
    }
  }

  private final int replyMillis = Integer.getInteger("halite.hive.timeout.ms", 20_000);
  private final HiveAddress address;
  private final BlockingQueue<Connection> idle = new ArrayBlockingQueue<>(8);

  /** The server to try first, so that only one call waits for a silent one. */
  private volatile HostAndPort lastGood;

  Metastore(HiveAddress address) {
    this.address = address;
    lastGood = address.servers().get(0);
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
    for (Connection open = idle.poll(); open != null; open = idle.poll()) {
      open.close();
    }
  }

  private <T> T call(Call<T> call) {
    try {
      return makeOnAnyServer(call);
    } catch (MetaException | NoSuchObjectException e) {
      throw ErrorCode.IO_ERROR.error(
          "the Hive metastore at " + address.metastore() + " answered: " + e.getMessage(), e);
    } catch (TException e) {
      throw unavailable(e);
    }
  }

  /** Every call only reads, so it can be made again. No server is waited for twice. */
  private <T> T makeOnAnyServer(Call<T> call) throws TException {
    Set<HostAndPort> untried = new LinkedHashSet<>(List.of(lastGood));
    untried.addAll(address.servers());
    TTransportException failure = null;
    Connection waiting = idle.poll();
    if (waiting != null) {
      try {
        return make(call, waiting);
      } catch (TTransportException e) {
        // A restart or a firewall may have closed it while it was idle, and the others too.
        close();
        failure = e;
        if (e.getCause() instanceof SocketTimeoutException) {
          untried.remove(waiting.server);
        }
      }
    }
    for (HostAndPort server : untried) {
      try {
        return make(call, connect(server));
      } catch (TTransportException e) {
        failure = e;
      }
    }
    throw Objects.requireNonNull(failure);
  }

  private <T> T make(Call<T> call, Connection connection) throws TException {
    boolean kept = false;
    try {
      T result = call.make(connection.client);
      lastGood = connection.server;
      kept = idle.offer(connection);
      return result;
    } finally {
      if (!kept) {
        connection.close();
      }
    }
  }

  private Connection connect(HostAndPort server) throws TTransportException {
    Socket socket = new Socket();
    try {
      socket.connect(new InetSocketAddress(server.getHost(), server.getPort()), CONNECT_MILLIS);
    } catch (IOException e) {
      throw new TTransportException(e); // A socket that fails to connect closes itself.
    }
    TSocket transport = new TSocket(socket);
    transport.setSocketTimeout(replyMillis);
    return new Connection(server, new Client(new TBinaryProtocol(transport)));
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
}
