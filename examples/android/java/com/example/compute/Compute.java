package com.example.compute;

/** Runs kernels through libcompute.so. Any thread may call it. */
public final class Compute {
    static {
        System.loadLibrary("compute");
    }

    private Compute() {}

    /** Opens the GPU and compiles the kernels, or returns false if the app must use the CPU. */
    public static native boolean start(String cacheFolder);

    /** Squares each value in place. */
    public static native void square(float[] values);
}
