package dev.assay.temporal.connection;

import io.grpc.ManagedChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.TimeUnit;

/**
 * The thread that serves one gRPC channel, and ends with it. gRPC's shared threads linger in the kernel, and a JVM
 * that exits waits 300 ms for any thread that does.
 */
public final class NetworkThread implements AutoCloseable {
    private final EventLoopGroup loop = new NioEventLoopGroup(1, new DefaultThreadFactory("network", true));

    public NettyChannelBuilder serve(ManagedChannelBuilder<?> channel) {
        return ((NettyChannelBuilder) channel).eventLoopGroup(loop).channelType(NioSocketChannel.class);
    }

    /** Shut the channel down first. */
    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }
}
