/** These steer a compiler. They are passed on, and named with the driver, so results with and without them never mix. */
const COMPILER_OPTIONS = ['RADV_DEBUG', 'RADV_PERFTEST', 'ACO_DEBUG', 'NIR_DEBUG', 'INTEL_DEBUG', 'NAK_DEBUG'];

/** What a driver's process gets beyond the user's environment. */
export function driverEnvironment(): NodeJS.ProcessEnv {
  const adding = (name: string, options: string): NodeJS.ProcessEnv => ({
    [name]: [process.env[name], options].filter(Boolean).join(),
  });
  return {
    ...Object.fromEntries(COMPILER_OPTIONS.map((name) => [name, process.env[name]])),
    // A shader from a cache may come without statistics, and ours should not fill the user's caches.
    MESA_SHADER_CACHE_DISABLE: 'true',
    ANV_ENABLE_PIPELINE_CACHE: 'false',
    AMD_VK_USE_PIPELINE_CACHE: 'false',
    __GL_SHADER_DISK_CACHE: '0',
    ...adding('RADV_DEBUG', 'nocache'),
    // An older RADV has ray and mesh stages only on request.
    ...adding('RADV_PERFTEST', 'rt,ext_ms'),
    // Overlays and capture tools have no business here.
    VK_LOADER_LAYERS_DISABLE: '~implicit~',
    RADV_FORCE_FAMILY: undefined,
  };
}

export function withCompilerOptions(driver: string): string {
  const options = COMPILER_OPTIONS.filter((name) => process.env[name]).map((name) => `${name}=${process.env[name]}`);
  return options.length > 0 ? `${driver} with ${options.join(' ')}` : driver;
}
