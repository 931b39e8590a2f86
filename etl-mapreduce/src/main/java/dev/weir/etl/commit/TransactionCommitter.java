package dev.weir.etl.commit;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Committer;
import dev.weir.api.io.Transactions;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/**
 * Commits the transactions of a run's databases. No transaction commits until all have done their work, so a constraint violation in one of
 * them leaves every database unchanged.
 */
final class TransactionCommitter implements Committer {
    /** The name of this step in the commit log. It must match the name in logs that Weir 0.1 wrote. */
    static final String LOG_NAME = "APPLIED";

    private final List<StagedSink> sinks;
    private final Decision decision;
    private final Map<Object, Transactions.Transaction> open = new LinkedHashMap<>();
    private final Map<Object, Set<String>> members = new HashMap<>();
    private final Set<String> stages = new LinkedHashSet<>();
    private final Set<String> committed = new LinkedHashSet<>();
    private boolean hasBegun;

    TransactionCommitter(List<StagedSink> sinks, Decision decision) {
        this.sinks = sinks;
        this.decision = decision;
    }

    @Override
    public void prepare() throws IOException {
        for (StagedSink sink : sinks) {
            Transactions transactions = new Transactions() {
                @Override
                public <T extends Transaction> T join(Object key, Class<T> type, Opener<T> opener) throws IOException {
                    if (!open.containsKey(key)) {
                        open.put(key, opener.open());
                    }
                    members.computeIfAbsent(key, unused -> new LinkedHashSet<>())
                            .add(sink.stage());
                    stages.add(sink.stage());
                    return type.cast(requireNonNull(open.get(key)));
                }
            };
            sink.run(() -> sink.sink().apply(sink.staging(), sink.attemptsIn(decision), transactions));
        }
        for (Transactions.Transaction transaction : open.values()) {
            transaction.check();
        }
    }

    @Override
    public void commit(Consumer<String> notes) throws IOException {
        try {
            for (Map.Entry<Object, Transactions.Transaction> each : open.entrySet()) {
                hasBegun = true;
                each.getValue().commit();
                committed.addAll(requireNonNull(members.get(each.getKey())));
            }
        } finally {
            abort();
        }
    }

    /** Closes the transactions, which rolls back any that has not committed. */
    @Override
    public void abort() {
        IOUtils.closeQuietly(open.values().toArray(Closeable[]::new));
        open.clear();
    }

    /** The stages that have joined a transaction. The returned set is live, and is filled by {@link #prepare}. */
    Set<String> stages() {
        return stages;
    }

    /** Whether one transaction holds the work of exactly these stages. */
    boolean isOneFor(Set<String> all) {
        return List.copyOf(members.values()).equals(List.of(all));
    }

    /** Whether a commit has been attempted on any transaction. Even a commit that threw an exception may have taken effect. */
    boolean hasBegun() {
        return hasBegun;
    }

    Set<String> committed() {
        return committed;
    }
}
