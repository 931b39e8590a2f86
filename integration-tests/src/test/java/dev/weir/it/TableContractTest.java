package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.store.Store;
import dev.weir.store.Table;
import dev.weir.store.TableContract;
import dev.weir.store.TableSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The tables' contract on HBase, and what only HBase can get wrong. */
class TableContractTest {
    @Nested
    class OnHBase extends TableContract {
        @Override
        protected Configuration configuration() {
            return HBase.configuration();
        }

        @Test
        void aCompareAndSetWhoseAnswerIsLostStillSaysThatItWon() throws IOException {
            try (Table table = Store.of(configuration(), home)
                            .open(new TableSpec("lossy", Duration.ZERO, false), configuration());
                    org.apache.hadoop.hbase.client.Connection connection = ConnectionFactory.createConnection(
                            org.apache.hadoop.hbase.HBaseConfiguration.create(configuration()));
                    Admin admin = connection.getAdmin()) {
                admin.modifyTable(
                        TableDescriptorBuilder.newBuilder(admin.getDescriptor(TableName.valueOf("weir_lossy")))
                                .setCoprocessor(LosesAnAnswer.class.getName())
                                .build());
                byte[] key = {1};
                assertThat(table.compareAndSet(key, Optional.empty(), Optional.of(key)))
                        .isTrue();
                assertThat(table.compareAndSet(key, Optional.empty(), Optional.of(key)))
                        .isFalse();
            }
        }

        @Test
        void aTableOfRandomKeysStartsWithSeveralRegionsAndAnExpiry() throws IOException {
            Store.of(configuration(), home)
                    .open(new TableSpec("spread", Duration.ofHours(1), true), configuration())
                    .close();
            try (org.apache.hadoop.hbase.client.Connection connection = ConnectionFactory.createConnection(
                            org.apache.hadoop.hbase.HBaseConfiguration.create(configuration()));
                    Admin admin = connection.getAdmin()) {
                TableName name = TableName.valueOf("weir_spread");
                assertThat(admin.getRegions(name)).hasSize(8);
                assertThat(admin.getDescriptor(name).getColumnFamilies()[0].getTimeToLive())
                        .isEqualTo(3601);
            }
        }
    }

    /** Fails each conditional write that went through, so that the client sends it again. */
    public static final class LosesAnAnswer implements RegionCoprocessor, RegionObserver {
        @Override
        public Optional<RegionObserver> getRegionObserver() {
            return Optional.of(this);
        }

        @Override
        public CheckAndMutateResult postCheckAndMutate(
                ObserverContext<RegionCoprocessorEnvironment> context,
                CheckAndMutate write,
                CheckAndMutateResult result)
                throws IOException {
            if (result.isSuccess()) {
                throw new IOException("The answer was lost");
            }
            return result;
        }
    }
}
