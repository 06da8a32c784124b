import type { ReactNode } from 'react';
import { kindText, locationText } from '../../../core/tools/report/model/interface-text';
import type {
  BlockLayout,
  Capabilities,
  Member,
  Requirement,
  ShaderInterface,
  StageVariable,
} from '../../../core/tools/report/model/interface-types';
import type { Place } from '../../../core/tools/report/model/types';
import { formatBytes } from '../../ui/format';
import { Link, PlaceLink, Table } from './parts';

const usageOf = (isUsed: boolean): ReactNode => (isUsed ? 'used' : <span className="unused">unused</span>);
const nameOf = ({ place, name }: { place: Place; name: string }): ReactNode => <Link uid={place.uid}>{name}</Link>;

function stageRow(variable: StageVariable): ReactNode[] {
  const { type, qualifiers, isUsed } = variable;
  return [locationText(variable), nameOf(variable), <code>{[...qualifiers, type].join(' ')}</code>, usageOf(isUsed)];
}

function requirementRow(requirement: Requirement): ReactNode[] {
  const { status, neededBy } = requirement;
  const need = status === 'unused' ? usageOf(false) : status;
  return [nameOf(requirement), neededBy ? <PlaceLink place={neededBy} /> : need];
}

function memberRows(members: readonly Member[], depth = 0): ReactNode[][] {
  return members.flatMap(({ name, type, offset, size, padding, isUsed, members: inner = [] }) => [
    [
      <code style={{ paddingLeft: depth * 14 }}>{name}</code>,
      <code>{type}</code>,
      offset,
      size || 'runtime',
      padding || '',
      usageOf(isUsed),
    ],
    ...memberRows(inner, depth + 1),
  ]);
}

function Layout({ layout: { name, size, padding, members } }: { layout: BlockLayout }): ReactNode {
  return (
    <Table
      title={`Layout of ${name}: ${formatBytes(size)}, ${formatBytes(padding)} of it padding`}
      headings={['Member', 'Type', 'Offset#', 'Size#', 'Padding#', 'Use']}
      rows={memberRows(members)}
    />
  );
}

export function Interface({
  shader,
  requirements,
}: {
  shader: ShaderInterface;
  requirements: Capabilities;
}): ReactNode {
  const { inputs, outputs, descriptors, pushConstants, specConstants, workgroup, sharedVariables } = shader;
  return (
    <>
      {workgroup && (
        <p>
          Workgroup size <strong>{workgroup.size.join(' × ')}</strong>
          {workgroup.specIds.some((id) => id !== null) && ', unless it is specialized'}
        </p>
      )}
      <Table title="Inputs" headings={['Location', 'Name', 'Type', 'Use']} rows={inputs.map(stageRow)} />
      <Table title="Outputs" headings={['Location', 'Name', 'Type', 'Use']} rows={outputs.map(stageRow)} />
      <Table
        title="Descriptors"
        headings={['Set#', 'Binding#', 'Name', 'Kind', 'Type', 'Access']}
        rows={descriptors.map((descriptor) => [
          descriptor.set,
          descriptor.binding,
          nameOf(descriptor),
          kindText(descriptor),
          <code>{descriptor.type}</code>,
          descriptor.isUsed ? descriptor.access : usageOf(false),
        ])}
      />
      <Table
        title="Push constants"
        headings={['Name', 'Size#', 'Use']}
        rows={pushConstants.map((block) => [nameOf(block), block.layout.size, usageOf(block.isUsed)])}
      />
      <Table
        title="Specialization constants"
        headings={['Id#', 'Name', 'Type', 'Value', 'Use']}
        rows={specConstants.map((constant) => [
          constant.specId,
          nameOf(constant),
          <code>{constant.type}</code>,
          constant.defaultValue,
          usageOf(constant.isUsed),
        ])}
      />
      <Table
        title={`Shared memory: ${formatBytes(shader.sharedBytes)}`}
        headings={['Name', 'Type', 'Bytes#']}
        rows={sharedVariables.map((variable) => [nameOf(variable), <code>{variable.type}</code>, variable.bytes])}
      />
      {[...descriptors, ...pushConstants].map(
        ({ place, layout }) => layout && <Layout key={place.uid} layout={layout} />,
      )}
      <Table
        title="Capabilities"
        headings={['Name', 'Needed by']}
        rows={requirements.capabilities.map(requirementRow)}
      />
      <Table title="Extensions" headings={['Name', 'Needed by']} rows={requirements.extensions.map(requirementRow)} />
    </>
  );
}
