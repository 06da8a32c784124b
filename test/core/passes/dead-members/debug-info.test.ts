import { describe, expect, it } from 'vitest';
import { READ_LAST, run, TRIMMED, withStruct } from './fixtures';

function described(members: string, code = '') {
  const debug = (rest: string) => `OpExtInst %void %debug ${rest}`;
  const place = '%source %uint_1 %uint_1';
  return run(
    withStruct('Private', {
      header: 'OpExtension "SPV_KHR_non_semantic_info"\n%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"',
      debug: '%name = OpString "name"',
      globals: `
        %local_S = OpTypePointer Function %S
        %source = ${debug('DebugSource %name')}
        %unit = ${debug('DebugCompilationUnit %uint_1 %uint_4 %source %uint_2')}
        %basic = ${debug('DebugTypeBasic %name %uint_4 %uint_3 %uint_0')}
        ${['%x', '%y', '%z'].map((id) => `${id} = ${debug(`DebugTypeMember %name %basic ${place} %uint_0 %uint_4 %uint_0`)}`).join('\n')}
        %struct = ${debug(`DebugTypeComposite %name %uint_1 ${place} %unit %name %uint_4 %uint_0 ${members}`)}
        %global = ${debug(`DebugGlobalVariable %name %struct ${place} %unit %name %var %uint_0`)}
        %local = ${debug(`DebugLocalVariable %name %struct ${place} %unit %uint_0`)}
        %plain = ${debug('DebugExpression')}`,
      main: `
        %copy = OpVariable %local_S Function
        %declare = ${debug('DebugDeclare %local %copy %plain')}
        ${code}
        ${READ_LAST}`,
    }),
  );
}

describe('debug info under eliminate-dead-members', () => {
  it('keeps no member alive, and describes those that remain', () => {
    const result = described('%x %y %z');
    const [ofGlobal, ofLocal] = ['%global', '%local'].map((id) => result.def(id)!.split(' ')[5]);
    expect(result.def('%S')).toBe(TRIMMED);
    expect(ofLocal).toBe(ofGlobal);
    expect(result.def(ofLocal)).toMatch(/DebugTypeComposite .* %uint_0 %z$/);
    expect(result.def('%declare')).toBeDefined();
  });

  it('lets go of storage whose description does not match', () => {
    const result = described('%x %y');
    expect(['%S', '%global', '%declare'].map(result.def)).toEqual([TRIMMED, undefined, undefined]);
  });

  it('leaves the type of a variable that is also tracked member by member', () => {
    const result = described('%x %y %z', '%part = OpExtInst %void %debug DebugValue %local %float_1 %plain %uint_2');
    expect(result.def('%local')).toContain('%struct');
    expect(result.def('%part')).toBeDefined();
    expect(result.def('%declare')).toBeUndefined();
  });
});
