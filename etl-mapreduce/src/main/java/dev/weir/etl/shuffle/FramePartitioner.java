package dev.weir.etl.shuffle;

import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/** Gives each reducer a contiguous range of buckets. The ranges are of about equal size. */
public final class FramePartitioner extends Partitioner<BytesWritable, BytesWritable> implements Configurable {
    private static final String BUCKETS = "weir.shuffle.buckets";

    private @Nullable Configuration configuration;
    private int buckets = 1;

    public static void setBuckets(Configuration configuration, int buckets) {
        configuration.setInt(BUCKETS, buckets);
    }

    @Override
    public void setConf(Configuration given) {
        configuration = given;
        buckets = given.getInt(BUCKETS, 1);
    }

    @Override
    public @Nullable Configuration getConf() {
        return configuration;
    }

    @Override
    public int getPartition(BytesWritable key, BytesWritable value, int reducers) {
        return (int) ((long) Frames.bucket(key) * reducers / buckets);
    }
}
