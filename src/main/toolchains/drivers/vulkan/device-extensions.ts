export interface DeviceExtension {
  readonly name: string;
  /** The `sType` of its features. */
  readonly features?: number;
  /** The SPIR-V extension that it allows. */
  readonly spirv?: string;
}

const row = (name: string, spirv?: string, features?: number): DeviceExtension => ({
  name: `VK_${name}`,
  spirv: spirv && `SPV_${spirv}`,
  features,
});

/** What shaders may need beyond Vulkan 1.3. Each is enabled where the device has it. */
export const DEVICE_EXTENSIONS: readonly DeviceExtension[] = [
  row('KHR_pipeline_executable_properties', undefined, 1000269000),
  row('KHR_deferred_host_operations'),
  row('KHR_acceleration_structure', undefined, 1000150013),
  row('KHR_ray_tracing_pipeline', 'KHR_ray_tracing', 1000347000),
  row('KHR_ray_query', 'KHR_ray_query', 1000348013),
  row('KHR_ray_tracing_maintenance1', 'KHR_ray_cull_mask', 1000386000),
  row('KHR_ray_tracing_position_fetch', 'KHR_ray_tracing_position_fetch', 1000481000),
  row('NV_ray_tracing', 'NV_ray_tracing'),
  row('EXT_mesh_shader', 'EXT_mesh_shader', 1000328000),
  row('NV_mesh_shader', 'NV_mesh_shader', 1000202000),
  row('KHR_cooperative_matrix', 'KHR_cooperative_matrix', 1000506000),
  row('KHR_fragment_shader_barycentric', 'KHR_fragment_shader_barycentric', 1000203000),
  row('KHR_fragment_shading_rate', 'KHR_fragment_shading_rate', 1000226003),
  row('KHR_shader_clock', 'KHR_shader_clock', 1000181000),
  row('KHR_shader_expect_assume', 'KHR_expect_assume', 1000544000),
  row('KHR_shader_float_controls2', 'KHR_float_controls2', 1000528000),
  row('KHR_shader_maximal_reconvergence', 'KHR_maximal_reconvergence', 1000434000),
  row('KHR_shader_quad_control', 'KHR_quad_control', 1000235000),
  row('KHR_shader_subgroup_rotate', 'KHR_subgroup_rotate', 1000416000),
  row('KHR_shader_subgroup_uniform_control_flow', 'KHR_subgroup_uniform_control_flow', 1000323000),
  row('KHR_shader_untyped_pointers', 'KHR_untyped_pointers', 1000387000),
  row('KHR_workgroup_memory_explicit_layout', 'KHR_workgroup_memory_explicit_layout', 1000336000),
  row('KHR_compute_shader_derivatives', 'KHR_compute_shader_derivatives', 1000201000),
  row('EXT_fragment_shader_interlock', 'EXT_fragment_shader_interlock', 1000251000),
  row('EXT_shader_atomic_float', 'EXT_shader_atomic_float_add', 1000260000),
  row('EXT_shader_atomic_float2', 'EXT_shader_atomic_float_min_max', 1000273000),
  row('EXT_shader_image_atomic_int64', 'EXT_shader_image_int64', 1000234000),
  row('EXT_shader_stencil_export', 'EXT_shader_stencil_export'),
  row('EXT_shader_subgroup_ballot', 'KHR_shader_ballot'),
  row('EXT_shader_subgroup_vote', 'KHR_subgroup_vote'),
  row('EXT_shader_viewport_index_layer'),
  row('EXT_post_depth_coverage', 'KHR_post_depth_coverage'),
  row('EXT_conservative_rasterization', 'EXT_fragment_fully_covered'),
  row('EXT_fragment_density_map', 'EXT_fragment_invocation_density'),
  row('EXT_transform_feedback', undefined, 1000028000),
  row('AMD_gcn_shader', 'AMD_gcn_shader'),
  row('AMD_shader_ballot', 'AMD_shader_ballot'),
  row('AMD_shader_explicit_vertex_parameter', 'AMD_shader_explicit_vertex_parameter'),
  row('AMD_shader_fragment_mask', 'AMD_shader_fragment_mask'),
  row('AMD_shader_image_load_store_lod', 'AMD_shader_image_load_store_lod'),
  row('AMD_shader_trinary_minmax', 'AMD_shader_trinary_minmax'),
  row('AMD_texture_gather_bias_lod', 'AMD_texture_gather_bias_lod'),
];
